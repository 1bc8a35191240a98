// A format that does not suit its operands says so.

package main

import "fmt"

func main() {
	for _, format := range []string{"%d", "%s %s", "", "%z", "%v %"} {
		fmt.Printf(format, "x")
		fmt.Println()
	}
	format := "%s %d\n"
	fmt.Printf(format, 1, nil)
}

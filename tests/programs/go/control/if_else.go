// A header's variables last through every branch.

package main

import "fmt"

func sign(n int) string {
	if m := n * 2; m < 0 {
		return "negative"
	} else if k := m + 1; k == 1 {
		return "zero"
	} else {
		return fmt.Sprint(m, k)
	}
}

func main() {
	fmt.Println(sign(-1), sign(0), sign(4))
}

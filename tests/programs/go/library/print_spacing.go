// Where Print and Println put spaces.

package main

import "fmt"

func main() {
	fmt.Print(1, 2, "a", 3, "b", "c", nil, 4.5, "\n")
	fmt.Println()
	fmt.Println("a", 1, nil)
	fmt.Printf("%q %q\n", fmt.Sprint(), fmt.Sprintln(1, "x"))
	fmt.Println(fmt.Print("four"))
}

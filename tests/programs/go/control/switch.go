// Cases, lists, a default in the middle, and fallthrough.

package main

import "fmt"

func main() {
	for i := uint8(250); i != 2; i++ {
		switch i {
		case 250, 255:
			fmt.Print("a")
			fallthrough
		default:
			fmt.Print("b")
		case 0:
			fmt.Print("c")
			fallthrough
		case 252:
			fmt.Print("d")
		case 1:
		}
	}
	fmt.Println()
}

// An inner name hides an outer one, even a predeclared one.

package main

import "fmt"

var x = "global"

func pair() (int, int) { return 1, 2 }

func main() {
	fmt.Println(x)
	x := len(x)
	{
		x, y := pair()
		x, z := y, x
		fmt.Println(x, z)
	}
	len, true := 7, false
	fmt.Println(x, len, true)
}

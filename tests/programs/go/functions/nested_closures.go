// A variable is captured through several functions.

package main

import "fmt"

func main() {
	x, big, small := 1, [40]int{39: 5}, [6]int{5: 2}
	f := func(y int) func() func() int {
		return func() func() int { y++; return func() int { x *= 2; return x + y + big[39] + small[5] } }
	}
	g := f(10)()
	fmt.Println(g(), g())
	x = 100
	fmt.Println(g())
}

// Each closure has the variables of its own call.

package main

import "fmt"

func counter(step int) (func() int, func()) {
	n := 0
	return func() int { n += step; return n }, func() { n = 0 }
}

func main() {
	a, reset := counter(1)
	b, _ := counter(10)
	fmt.Println(a(), a(), b())
	reset()
	fmt.Println(a(), b())
}

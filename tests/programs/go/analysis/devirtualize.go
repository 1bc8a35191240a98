// A call through an interface or a closure whose target is in sight becomes direct, and is inlined.
//@ look: --emit=ssa --func=area
//@ has: mul i64
//@ lacks: call v
//@ lacks: call @main
//@ lacks: call @type
//@ look: --emit=ssa --func=twice
//@ lacks: call

package main

import "fmt"

type shape interface{ area() int }
type square struct{ side int }

func (s square) area() int { return s.side * s.side }

//go:noinline
func area(side int) int {
	var s shape = square{side}
	return s.area()
}

//go:noinline
func twice(n int) int {
	add := func(k int) int { return n + k }
	return add(n)
}

func main() {
	fmt.Println(area(3), twice(4))
}

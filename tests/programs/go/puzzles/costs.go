// What three small functions cost, and that -fno-inline leaves their calls alone.
//@ look: -m=2 --emit=ssa
//@ has: can inline add with cost 4
//@ has: can inline max with cost 8
//@ has: cannot inline fib: recursive
//@ has: inlining call to max
//@ lacks: call @main.max
//@ look: -fno-inline -m --emit=ssa
//@ lacks: inlining call
//@ has: call @main.max

package main

import "fmt"

func add(a, b int) int { return a + b }

func max(a, b int) int {
	if a > b {
		return a
	}
	return b
}

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func main() {
	fmt.Println(add(1, 2), max(3, 4), fib(10))
}

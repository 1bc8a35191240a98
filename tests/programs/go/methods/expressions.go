// A method as a function of its receiver.

package main

import "fmt"

type n int

func (a n) plus(b n) n { return a + b }

func (a *n) clear() { *a = 0 }

type adder interface{ plus(n) n }

func main() {
	x := n(3)
	f, g, h := n.plus, (*n).plus, adder.plus
	fmt.Println(f(1, 2), g(&x, 4), h(x, 5))
	(*n).clear(&x)
	fmt.Println(x)
}

// A variable of one round is kept into the next.

package main

import "fmt"

type link struct {
	n    int
	next *link
}

//go:noinline
func ping(p *int, n int) *int {
	if n == 0 {
		return p
	}
	return pong(p, n-1)
}

//go:noinline
func pong(p *int, n int) *int {
	x := n
	if n == 2 {
		p = &x
	}
	return ping(p, n)
}

func main() {
	var first, last *int
	var chain *link
	for i := 0; i < 3; i++ {
		x := i
		if first == nil {
			first = &x
		}
		last = &x
		l := link{i, chain}
		chain = &l
	}
	var out *int
	func() { y := 8; out = &y }()
	deep := ping(nil, 5)
	ping(nil, 9)
	fmt.Println(*first+0, *last+0, chain.next.next.n, *out+0, *deep)
}

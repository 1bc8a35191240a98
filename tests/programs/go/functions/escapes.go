// What outlives its frame is still there afterward.

package main

import "fmt"

type holder struct{ p *int }

var global *int

//go:noinline
func result(n int) *int { return &n }

//go:noinline
func through(h *holder, n int) { h.p = &n }

//go:noinline
func same(p *int) *int { return p }

//go:noinline
func indirect(n int) *int { return same(&n) }

//go:noinline
func keep(n int) { a := [2]int{n, n}; global = &a[1] }

//go:noinline
func boxed(n int) any { return holder{&n} }

//go:noinline
func sliced(n int) []int { a := [3]int{n}; return a[:] }

//go:noinline
func sent(c chan *int, n int) { c <- &n }

//go:noinline
func scribble(n int) int {
	var a [64]int
	for i := range a {
		a[i] = n
	}
	return a[n]
}

func main() {
	var h holder
	c := make(chan *int, 1)
	a := result(1)
	through(&h, 2)
	b := indirect(3)
	keep(4)
	i := boxed(5)
	s := sliced(6)
	sent(c, 7)
	scribble(9)
	fmt.Println(*a, *h.p, *b, *global, *i.(holder).p, s, *<-c)
}

// Each verdict and cost below is what Go 1.19 prints for this file with -gcflags=-m=2.
//@ look: -m=2 --emit=ssa
//@ has: can inline (*point).move with cost 4
//@ has: can inline (*point).name with cost 2
//@ has: can inline appended with cost 5
//@ has: can inline boxed with cost 4
//@ has: can inline checked with cost 9
//@ has: can inline constant with cost 0
//@ has: can inline copied with cost 19
//@ has: can inline copied.func1 with cost 2
//@ has: can inline dynamic with cost 61
//@ has: can inline empty with cost 0
//@ has: can inline field with cost 3
//@ has: can inline fresh with cost 7
//@ has: can inline linked with cost 5
//@ has: can inline local with cost 8
//@ has: can inline looped with cost 28
//@ has: can inline mapped with cost 6
//@ has: can inline nested with cost 18
//@ has: can inline oneCall with cost 63
//@ has: can inline pass with cost 2
//@ has: can inline passed with cost 7
//@ has: can inline point.sum with cost 6
//@ has: can inline polled with cost 12
//@ has: can inline ranged with cost 10
//@ has: can inline returned with cost 3
//@ has: can inline search with cost 39
//@ has: can inline sent with cost 4
//@ has: can inline shared with cost 22
//@ has: can inline shared.func1 with cost 5
//@ has: can inline sliced with cost 5
//@ has: can inline started.func1 with cost 3
//@ has: can inline stored with cost 4
//@ has: can inline swap with cost 13
//@ has: can inline switched with cost 13
//@ has: cannot inline apply: function too complex: cost 120 exceeds budget 80
//@ has: cannot inline deferring: unhandled op DEFER
//@ has: cannot inline factorial: recursive
//@ has: cannot inline opaque: marked go:noinline
//@ has: cannot inline recovering: call to recover
//@ has: cannot inline sorted: function too complex: cost 92 exceeds budget 80
//@ has: cannot inline spawning: unhandled op GO
//@ has: cannot inline started: unhandled op GO
//@ has: cannot inline twoCalls: function too complex: cost 122 exceeds budget 80
//@ has: cannot inline typed: unhandled op DCLTYPE
//@ has: moved to heap: a
//@ has: moved to heap: b
//@ has: moved to heap: c
//@ has: moved to heap: d
//@ has: moved to heap: e
//@ has: moved to heap: f
//@ has: moved to heap: g
//@ has: moved to heap: h
//@ has: moved to heap: i
//@ has: moved to heap: k
//@ has: moved to heap: m
//@ has: moved to heap: o
//@ count: 12 moved to heap

package main

import "fmt"

type point struct{ x, y int }
type node struct {
	value *int
	next  *node
}
type namer interface{ name() string }

var global *int
var total int

//go:noinline
func opaque(n int) int { return n }

func empty()                          {}
func field(p *point) int              { return p.x }
func (p point) sum() int              { return p.x + p.y }
func (p *point) move(dx int)          { p.x += dx }
func (p *point) name() string         { return "point" }
func fresh(x int) *point              { return &point{x, x} }
func oneCall(n int) int               { return opaque(n) + 1 }
func twoCalls(n int) int              { return opaque(n) + opaque(n) }
func nested(p *point) int             { return field(p) + p.sum() }
func dynamic(n namer) string          { return n.name() }
func apply(f func(int) int) int       { return f(f(1)) }
func deferring()                      { defer empty() }
func spawning()                       { go empty() }
func recovering() any                 { return recover() }
func swap(s []int, i, j int)          { s[i], s[j] = s[j], s[i] }
func pass(p *int) *int                { return p }
func returned(a int) *int             { return &a }
func passed(b int) *int               { return pass(&b) }
func stored(c int)                    { global = &c }
func linked(n *node, d int)           { n.value = &d }
func sent(ch chan *int, e int)        { ch <- &e }
func mapped(m map[int]*int, f int)    { m[0] = &f }
func appended(s []*int, g int) []*int { return append(s, &g) }
func boxed(h point) namer             { return &h }
func sliced(i [4]int) []int           { return i[1:] }
func local(j int) int                 { return *pass(&j) }
func shared(k int) func() int         { return func() int { k++; return k } }
func copied(l int) func() int         { return func() int { return l } }
func started(m int)                   { go func() { m++ }() }

func typed() int {
	type small int8
	return int(small(total))
}

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

func checked(n int) int {
	if n < 0 {
		panic("negative")
	}
	return n
}

func ranged(s []int) (sum int) {
	for _, v := range s {
		sum += v
	}
	return
}

func polled(c chan int) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func switched(n int) string {
	switch n {
	case 0:
		return "none"
	case 1, 2:
		return "few"
	}
	return "many"
}

func search(s []int, x int) int {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) / 2; s[middle] < x {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func sorted(s []int) {
	for i := range s {
		for j := i; j > 0 && s[j] < s[j-1]; j-- {
			swap(s, j, j-1)
			total += search(s, j)
		}
	}
}

func constant() {
	if false {
		total = opaque(1) + opaque(2)
	}
}

func looped() int {
	var last *int
	for i := 0; i < 3; i++ {
		o := i
		last = &o
	}
	return *last
}

func main() {
	fmt.Println(*returned(1), *passed(2), local(3), shared(4)(), looped())
}

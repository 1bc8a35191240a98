// Methods of functions, maps and slices, through an interface.

package main

import "fmt"

type sizer interface{ size() int }

type fn func() int

type set map[int]bool

type list []int

type one struct{ p *int }

func (f fn) size() int { return f() }

func (s set) size() int { return len(s) }

func (l list) size() int { return len(l) }

func (o one) size() int { return *o.p }

func main() {
	n := 4
	for _, s := range []sizer{fn(func() int { return 7 }), set{1: true}, list{1, 2}, &list{1, 2, 3}, one{&n}, &set{}} {
		fmt.Println(s.size())
	}
}

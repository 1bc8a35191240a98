// Pointers to variables, fields and elements.

package main

import "fmt"

type box struct {
	n int
	a [2]int
}

func main() {
	b := new(box)
	p, q := &b.n, &b.a[1]
	pp := &p
	**pp, *q = 3, 4
	*pp = q
	*p *= 2
	fmt.Println(*b, p == q, p != nil, &*p == q)
}

// Each line of a group repeats the one above.

package main

import "fmt"

type size uint64

const (
	_       = iota
	kb size = 1 << (10 * iota)
	mb
	gb
)

const (
	a, b = iota, iota * 10
	c, d
	_, _
	e, f
	s = "x"
	t
	u = iota
)

func main() {
	fmt.Println(kb, mb, gb, a, b, c, d, e, f, s, t, u)
	fmt.Printf("%T\n", gb)
}

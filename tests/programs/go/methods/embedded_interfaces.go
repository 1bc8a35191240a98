// Interfaces inside interfaces, and inside structs.

package main

import "fmt"

type reader interface{ read() int }

type writer interface{ write(int) }

type both interface {
	reader
	writer
}

type cell struct{ n int }

func (c *cell) read() int { return c.n }

func (c *cell) write(n int) { c.n = n }

type loud struct {
	tag string
	both
}

func (l loud) write(n int) { fmt.Println(l.tag, n); l.both.write(n) }

type outer struct {
	pad int
	cell
}

func main() {
	var b both = loud{"writing", &outer{}}
	b.write(3)
	var r reader = b
	fmt.Println(r.read())
	r.(writer).write(4)
	fmt.Println(r.read())
}

// Fields and methods are promoted, and the shallowest wins.

package main

import "fmt"

type base struct{ id int }

func (b base) name() string { return fmt.Sprint("base", b.id) }

func (b *base) set(n int) { b.id = n }

type middle struct {
	pad int
	*base
}

type top struct {
	middle
	id string
}

func (t top) name() string { return "top/" + t.middle.name() }

func main() {
	t := top{middle{0, &base{1}}, "t"}
	t.set(5)
	fmt.Println(t.id, t.base.id, t.name(), t.middle.name())
}

// The address is taken, or the pointer followed, as the method needs.

package main

import "fmt"

type count int

func (c count) twice() count { c *= 2; return c }

func (c *count) bump() { *c++ }

func main() {
	var c count
	p := &c
	s := []count{5}
	c.bump()
	p.bump()
	s[0].bump()
	fmt.Println(c.twice(), p.twice(), c, s)
}

// An interface can embed one whose methods mention it.

package main

import "fmt"

type node interface{ children() []expr }

type expr interface {
	node
	value() int
}

type leaf int

func (l leaf) children() []expr { return []expr{l + 1} }

func (l leaf) value() int { return int(l) }

func main() {
	var n node = leaf(1)
	fmt.Println(n.children()[0].children()[0].value())
}

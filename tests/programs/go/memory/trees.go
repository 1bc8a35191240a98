// Live trees survive many collections.

package main

import "fmt"

type tree struct{ left, right *tree }

func build(d int) *tree {
	if d == 0 {
		return &tree{}
	}
	return &tree{build(d - 1), build(d - 1)}
}

func (t *tree) size() int {
	if t.left == nil {
		return 1
	}
	return 1 + t.left.size() + t.right.size()
}

func main() {
	kept, total := build(14), 0
	for i := 0; i < 400; i++ {
		total += build(11).size()
	}
	fmt.Println(kept.size(), total)
}

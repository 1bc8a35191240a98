// Builds and drops binary trees: the allocator and the collector.
package main

import "fmt"

type tree struct{ left, right *tree }

func build(depth int) *tree {
	if depth == 0 {
		return &tree{}
	}
	return &tree{build(depth - 1), build(depth - 1)}
}

func (t *tree) size() int {
	if t.left == nil {
		return 1
	}
	return 1 + t.left.size() + t.right.size()
}

func main() {
	kept, total := build(17), 0
	for round := 0; round < 300; round++ {
		total += build(13).size()
	}
	fmt.Println(kept.size(), total)
}

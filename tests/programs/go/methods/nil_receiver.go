// A nil pointer is a good receiver.

package main

import "fmt"

type tree struct {
	left, right *tree
	key         int
}

func (t *tree) insert(k int) *tree {
	if t == nil {
		return &tree{key: k}
	}
	if k < t.key {
		t.left = t.left.insert(k)
	} else {
		t.right = t.right.insert(k)
	}
	return t
}

func (t *tree) walk(f func(int)) {
	if t != nil {
		t.left.walk(f)
		f(t.key)
		t.right.walk(f)
	}
}

func main() {
	var t *tree
	for i := 1; i < 11; i++ {
		t = t.insert(i * 7 % 11)
	}
	t.walk(func(k int) { fmt.Print(k, " ") })
	fmt.Println()
}

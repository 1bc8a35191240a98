// A linked list is reversed in place.

package main

import "fmt"

type node struct {
	value int
	next  *node
}

func main() {
	var head *node
	for i := 0; i < 5; i++ {
		head = &node{i, head}
	}
	var back *node
	for head != nil {
		head.next, back, head = back, head, head.next
	}
	for n := back; n != nil; n = n.next {
		fmt.Print(n.value, " ")
	}
	fmt.Println()
}

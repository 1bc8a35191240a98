// Goroutines allocate while collections stop them.

package main

import "fmt"

type node struct {
	next *node
	text string
	n    [3]int
}

func work(id int, out chan int) {
	sum := 0
	for round := 0; round < 60; round++ {
		var list *node
		for i := 0; i < 2000; i++ {
			list = &node{list, string(rune('a' + id)), [3]int{i}}
		}
		for ; list != nil; list = list.next {
			sum += list.n[0] + int(list.text[0])
		}
	}
	out <- sum
}

func main() {
	out, sum := make(chan int), 0
	for id := 0; id < 6; id++ {
		go work(id, out)
	}
	for id := 0; id < 6; id++ {
		sum += <-out
	}
	fmt.Println(sum)
}

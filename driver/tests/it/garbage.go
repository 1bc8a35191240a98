// Allocates 10 GB in objects of many sizes, of which about 10 MB are live at any time.

package main

import "fmt"

type node struct {
	data []byte
	next *node
}

func main() {
	live, total := make([]*node, 5000), 0
	for i := 0; total < 10<<30; i++ {
		size := 16 + i*7919%4000
		n := &node{data: make([]byte, size)}
		n.next, n.data[size-1] = n, 1
		live[i%len(live)] = n
		total += size
	}
	sum := 0
	for _, n := range live {
		sum += int(n.next.data[len(n.data)-1])
	}
	fmt.Println(sum)
}

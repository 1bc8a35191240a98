// A pointer into an object keeps all of it.

package main

import "fmt"

var sink []byte

var global []int

//go:noinline
func tail(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s[n-2:]
}

func main() {
	small, large := tail(50), tail(50000)
	global = tail(300)
	text := fmt.Sprint("abc", 123)[2:]
	n := 5
	f := func() int { n++; return n }
	c := make(chan []int, 1)
	c <- tail(9)
	m := map[int]any{1: tail(7)}
	for i := 0; i < 6000; i++ {
		sink = make([]byte, i*7%20000+1)
		sink[0] = 255
	}
	fmt.Println(small, large, global, text, f(), <-c, m)
}

// A chain of filters.

package main

import "fmt"

func generate(out chan<- int) {
	for i := 2; ; i++ {
		out <- i
	}
}

func filter(in <-chan int, out chan<- int, p int) {
	for {
		if n := <-in; n%p != 0 {
			out <- n
		}
	}
}

func main() {
	c := make(chan int)
	go generate(c)
	for i := 0; i < 25; i++ {
		p := <-c
		fmt.Print(p, " ")
		next := make(chan int, i%3)
		go filter(c, next, p)
		c = next
	}
	fmt.Println()
}

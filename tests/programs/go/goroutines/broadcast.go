// Closing a channel wakes all who wait on it.

package main

import "fmt"

func main() {
	start, done := make(chan struct{}), make(chan int)
	for i := 0; i < 300; i++ {
		go func(n int) { <-start; done <- n }(i)
	}
	close(start)
	sum := 0
	for i := 0; i < 300; i++ {
		sum += <-done
	}
	fmt.Println(sum)
}

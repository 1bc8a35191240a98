// Two goroutines take turns.

package main

import "fmt"

func main() {
	ping, pong := make(chan int), make(chan int)
	go func() {
		for n := range ping {
			pong <- n + 1
		}
		close(pong)
	}()
	n := 0
	for i := 0; i < 500; i++ {
		ping <- n
		n = <-pong
	}
	close(ping)
	v, ok := <-pong
	fmt.Println(n, v, ok)
}

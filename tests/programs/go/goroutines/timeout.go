// A sleeping goroutine is no deadlock.

package main

import (
	"fmt"
	"time"
)

func main() {
	start := time.Now()
	select {
	case <-make(chan int):
		fmt.Println("never")
	case <-time.After(5 * time.Millisecond):
		fmt.Println("timeout")
	}
	fmt.Println(time.Since(start) >= 5*time.Millisecond)
}

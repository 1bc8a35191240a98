// When all goroutines wait, the program ends.
//@ status: 2

package main

import "fmt"

func main() {
	c := make(chan int)
	go func() { c <- 1 }()
	fmt.Println(<-c)
	fmt.Println(<-c)
}

// Select does not wait if it has a default, and never picks a nil channel.

package main

import "fmt"

func main() {
	c := make(chan int, 1)
	var none chan int
	var got any
	var ok bool
	for i := 0; i < 4; i++ {
		select {
		case c <- i:
			fmt.Println("sent")
		case <-none:
			fmt.Println("never")
		default:
			fmt.Println("full")
			select {
			case got, ok = <-c:
				fmt.Println(got, ok)
			}
		}
	}
}

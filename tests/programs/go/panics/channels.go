// Misuse of a channel.

package main

import "fmt"

func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }

func main() {
	c := make(chan int)
	close(c)
	var none chan int
	try(func() { close(c) })
	try(func() { c <- 1 })
	try(func() { close(none) })
}

// A panic runs the deferred calls of every frame on its way.

package main

import "fmt"

func down(n int) {
	defer fmt.Println("leaving", n)
	if n == 0 {
		panic("bottom")
	}
	down(n - 1)
	fmt.Println("never")
}

func guard() {
	defer fmt.Println("after")
	defer func() { fmt.Println(recover(), recover()) }()
	down(2)
}

func main() {
	for i := 0; i < 2; i++ {
		guard()
	}
	fmt.Println("on")
}

// Everything starts as zero, each time that it is declared.

package main

import "fmt"

type all struct {
	b bool
	s string
	p *int
	l []int
	m map[int]int
	f func()
	i any
	c chan int
	a [2]float32
}

func main() {
	for i := 0; i < 2; i++ {
		var v all
		var n [9]int
		fmt.Println(v, n)
		v.b, n[3] = true, 1
	}
}

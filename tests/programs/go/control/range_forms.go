// Range evaluates its subject once, and can assign to any place.

package main

import "fmt"

func main() {
	s := []int{1, 2, 3}
	for i, v := range s {
		s = append(s, v)
		s[2] = 10 * i
	}
	var at struct{ i, v int }
	for at.i, at.v = range s {
	}
	n := 0
	for range s {
		n++
	}
	for i := range s {
		i += 5
		n++
	}
	var none *[3]int
	for i := range none {
		n += i
	}
	fmt.Println(s, at, n)
}

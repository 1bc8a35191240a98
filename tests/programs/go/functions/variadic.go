// The last parameter takes any number, or a slice.

package main

import "fmt"

func sum(base int, rest ...int) int {
	for i, n := range rest {
		base += n
		rest[i] = 0
	}
	return base
}

func isNil(a ...any) bool { return a == nil }

func three() (int, int, int) { return 1, 2, 3 }

func main() {
	s := []int{4, 5}
	fmt.Println(sum(1), sum(1, 2, 3), sum(0, s...), sum(three()), isNil(), isNil(nil))
	fmt.Println(s)
}

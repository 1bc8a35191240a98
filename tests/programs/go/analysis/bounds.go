// Index checks go through the shared bce.
//@ look: --emit=ssa --func=sum
//@ lacks: bounds_check
//@ look: --emit=ssa --func=guarded
//@ lacks: bounds_check
//@ look: --emit=ssa --func=three
//@ count: 1 bounds_check
//@ look: --explain=bce --emit=ssa --func=pick
//@ has: is checked, because ... less than `s.len`

package main

import "fmt"

//go:noinline
func sum(s []int) (total int) {
	for i := 0; i < len(s); i++ {
		total += s[i]
	}
	return
}

//go:noinline
func guarded(s []int, i int) int {
	if i >= 0 && i < len(s) {
		return s[i]
	}
	return -1
}

//go:noinline
func three(s []int) int { return s[2] + s[1] + s[0] }

//go:noinline
func pick(s []int, i int) int { return s[i] }

func main() {
	s := []int{1, 2, 4}
	fmt.Println(sum(s), guarded(s, 3), three(s), pick(s, 1))
}

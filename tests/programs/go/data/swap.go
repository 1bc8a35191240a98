// All operands are evaluated before anything is assigned.

package main

import "fmt"

type pair struct{ a, b int }

func main() {
	s, i := []int{1, 2, 3}, 0
	i, s[i] = 1, 9
	s[0], s[2] = s[2], s[0]
	fmt.Println(i, s)
	p := pair{1, 2}
	p = pair{p.b, p.a}
	x, y := [5]int{1}, [5]int{2}
	x, y = y, x
	fmt.Println(p, x, y)
}

// Calls happen from left to right.

package main

import "fmt"

var s []int

func f(n int) int { fmt.Print(n, " "); return n }

func grow() int { s = append(s, 0, 0, 0, 0); return 7 }

func main() {
	a := []int{f(0), f(1)}
	a[f(0)], a[f(1)] = f(2), f(3)+f(4)*f(5)
	m := map[int]int{f(6): f(7)}
	m[f(6)] += f(8)
	fmt.Println(a, m)
	s = []int{1}
	s[0] = grow()
	fmt.Println(s)
}

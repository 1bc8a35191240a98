// More arguments than registers.

package main

import "fmt"

//go:noinline
func f(a int8, s, t string, x float32, l []int, b bool, big [6]int, u uint16, i any, y float64) {
	big[0]++
	fmt.Println(a, s, t, x, l, b, big, u, i, y)
}

func main() {
	big := [6]int{1}
	f(-1, "s", "t", 1.5, []int{2}, true, big, 65535, 'x', 2.5)
	g := f
	g(1, "", "u", 0, nil, false, big, 0, nil, 0)
}

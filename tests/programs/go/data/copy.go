// Copy takes the shorter length, and the ranges may overlap.

package main

import "fmt"

func main() {
	a := []int{1, 2, 3, 4, 5}
	b := make([]byte, 3, 10)
	fmt.Println(copy(a[1:], a), a)
	fmt.Println(copy(a, a[3:]), a)
	fmt.Println(copy(b, "hello"), b, cap(b), copy(a, []int(nil)))
}

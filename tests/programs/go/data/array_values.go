// An array is copied by assignment, by a call and by range.

package main

import "fmt"

func change(a [6]int) [6]int { a[0] = 9; return a }

func main() {
	a := [6]int{1, 2, 3}
	b := a
	b[1] = 7
	fmt.Println(a, b, change(a), a == b, a == [6]int{1, 2, 3}, change(b)[1])
	for i, v := range a {
		a[5] = 100
		if i == 5 {
			fmt.Println(v)
		}
	}
}

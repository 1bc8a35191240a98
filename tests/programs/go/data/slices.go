// Slices share their array.

package main

import "fmt"

func main() {
	a := []int{0, 1, 2, 3, 4, 5}
	b := a[1:3]
	c := b[:4]
	d := a[2:3:4]
	b[1] = 20
	fmt.Println(a, b, c, d, len(b), cap(b), cap(d), a[6:])
	d = append(d, 30)
	d = append(d, 40)
	d[0] = -1
	fmt.Println(a, d)
}

// A struct is a value, and can be compared.

package main

import "fmt"

type point struct{ x, y int }

type record struct {
	name   string
	at     point
	small  int8
	weight float64
}

func main() {
	a := record{"a", point{1, 2}, 3, 0.5}
	b := a
	b.at.y++
	p := &b
	p.name += "!"
	fmt.Println(a, b, a == b, a.at == point{1, 2}, a == record{name: "a", at: a.at, small: 3, weight: .5}, struct{ n int }{4}.n)
}

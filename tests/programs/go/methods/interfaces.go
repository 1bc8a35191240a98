// Calls through an interface, which holds a copy.

package main

import "fmt"

type shape interface {
	area() float64
	scaled(k float64) (shape, [5]int)
}

type rect struct{ w, h float64 }

type circle struct{ r float64 }

func (r rect) area() float64 { return r.w * r.h }

func (r rect) scaled(k float64) (shape, [5]int) { return rect{r.w * k, r.h * k}, [5]int{1} }

func (c *circle) area() float64 { return 3 * c.r * c.r }

func (c *circle) scaled(k float64) (shape, [5]int) { c.r *= k; return c, [5]int{2} }

func main() {
	r := rect{2, 3}
	all := []shape{r, &circle{1}, &r}
	r.w = 10
	for _, s := range all {
		t, tag := s.scaled(2)
		fmt.Println(s.area(), t.area(), tag)
	}
}

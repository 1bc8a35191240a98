// Declared types, aliases and conversions between them.

package main

import "fmt"

type celsius float64

type names []string

type alias = names

type a struct{ x int }

type b struct{ x int }

func main() {
	type local struct{ c celsius }
	var n alias = []string{"x"}
	v := a{1}
	p := (*b)(&v)
	p.x++
	fmt.Printf("%T %T %T %v %v\n", n, celsius(1)*2, local{}, b(v), []string(n))
}

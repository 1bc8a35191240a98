// Values are taken apart.

package main

import "fmt"

type inner struct {
	A []string
	m map[int]bool
}

type outer struct {
	N int
	inner
	P *int
	I any
}

func main() {
	v := outer{1, inner{[]string{"x"}, map[int]bool{2: true, -1: false}}, nil, 2.5}
	fmt.Printf("%v\n%+v\n%#v\n%v\n%3d %q %.1f\n", v, v, v, &v, []int{1, 2}, []string{"a"}, [2]float64{1, 2})
}

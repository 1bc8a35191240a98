// Keys of many types.

package main

import "fmt"

type key struct {
	s string
	n int8
	f float64
}

func main() {
	a := map[key]int{{"a", 1, 0}: 1}
	var zero float64
	a[key{"a", 1, -zero}]++
	b := map[any]string{1: "int", "1": "string", 1.0: "float", [2]int{1, 2}: "array", nil: "nil"}
	c := map[float64]int{}
	c[zero/zero] = 1
	c[zero/zero] = 2
	fmt.Println(a, b[1], b["1"], b[1.0], b[[2]int{1, 2}], b[nil], b[int8(1)] == "", len(c), map[bool]int{true: 1, false: 0})
}

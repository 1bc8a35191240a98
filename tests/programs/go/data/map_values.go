// Maps of slices, maps and large structs.

package main

import "fmt"

type big struct {
	a [7]int
	s string
}

func main() {
	lists := map[string][]int{}
	lists["a"] = append(lists["a"], 1)
	lists["a"] = append(lists["a"], 2)
	lists["a"][0] = 5
	nested := map[int]map[int]string{1: {2: "x"}}
	nested[1][3] = "y"
	bigs := map[uint8]big{1: {s: "b"}}
	v, ok := bigs[1]
	pointers := map[int]*big{0: {s: "p"}}
	pointers[0].a[6] = 1
	fmt.Println(lists, nested, nested[9][9] == "", v, ok, bigs[2].a[3], *pointers[0])
}

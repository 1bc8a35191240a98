// Two interfaces are equal if their types and values are.

package main

import "fmt"

type problem struct{}

func (*problem) Error() string { return "problem" }

type pair struct {
	a any
	s string
}

func main() {
	var p *problem
	var e error = p
	var a, b any = 1, int64(1)
	fmt.Println(e == nil, e == p, a == b, a == 1, a != "1", any(pair{1, "x"}) == pair{1, "x"}, pair{1, "x"} == pair{2, "x"})
	defer func() { fmt.Println(recover()) }()
	a, b = []int{}, []int{}
	fmt.Println(a == b)
}

// Assertions, with and without the second result.

package main

import "fmt"

type stringer interface{ String() string }

type id int

func (i id) String() string { return "id" }

func main() {
	for _, x := range []any{1, id(2), "s", nil, [9]int{}} {
		n, a := x.(int)
		s, b := x.(stringer)
		_, c := x.(any)
		big, d := x.([9]int)
		fmt.Println(n, a, s, b, c, len(big), d)
	}
}

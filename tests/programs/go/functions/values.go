// Functions as values.

package main

import "fmt"

type op func(int, int) int

func add(a, b int) int { return a + b }

func fold(f op, s ...int) (r int) {
	for _, n := range s {
		r = f(r, n)
	}
	return
}

func main() {
	ops := map[string]op{"add": add, "mix": func(a, b int) int { return 10*a + b }}
	fmt.Println(fold(ops["add"], 1, 2, 3), fold(ops["mix"], 1, 2, 3), ops["none"] == nil)
}

// Deferred calls run last first, with the arguments that they had.

package main

import "fmt"

type t struct{ n int }

func (v t) show() { fmt.Println("value", v.n) }

func (v *t) peek() { fmt.Println("pointer", v.n) }

func two() (int, string) { return 1, "s" }

func main() {
	v := t{1}
	defer v.show()
	defer v.peek()
	defer fmt.Println(two())
	m := map[int]int{1: 1}
	defer fmt.Println(m)
	defer delete(m, 1)
	v.n = 2
	for i := 0; i < 3; i++ {
		defer fmt.Println(i)
		defer func() { fmt.Print(i, " ") }()
	}
}

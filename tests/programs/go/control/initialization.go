// Variables are initialized after what they depend on.

package main

import "fmt"

var a, b = c + 1, f()

var c = note("c", 1)

var d = note("d", 10)

var _ = note("blank", 0)

var p, q = func() (int, string) { return b, "q" }()

func f() int { return note("b", d) }

func note(s string, n int) int { fmt.Println(s); return n }

func init() { fmt.Println("first", a) }

func init() { fmt.Println("second", b) }

func main() {
	fmt.Println(p, q)
}

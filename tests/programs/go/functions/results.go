// Several results, of every size.

package main

import "fmt"

//go:noinline
func floats() (a, b, c, d float64) { return 1, 2, 3, 4 }

//go:noinline
func mixed() (int8, float32, string) { return -1, 2.5, "s" }

//go:noinline
func many() (string, []int, [5]int, error) { return "a", []int{1}, [5]int{4: 2}, nil }

func widen() (any, any, string) { return mixed() }

func main() {
	fmt.Println(floats())
	fmt.Println(mixed())
	fmt.Println(many())
	fmt.Println(widen())
	_, _, a, _ := many()
	fmt.Println(a)
}

// Division truncates, and the least number over -1 is itself.

package main

import "fmt"

//go:noinline
func div(a, b int32) (int32, int32) { return a / b, a % b }

func main() {
	fmt.Println(div(7, 2))
	fmt.Println(div(-7, 2))
	fmt.Println(div(7, -2))
	fmt.Println(div(-1<<31, -1))
	x, y, u := int64(-1<<63), int8(-128), uint64(1<<64-1)
	fmt.Println(x/-1, x%-1, y/-1, u/10, u%7, x/4, y%3)
}

// In a shift that is not constant, the 1 takes the type byte.

package main

import "fmt"

const s = "123456789"

var a byte = 1 << len(s) / 128

var b byte = 1 << len(s[:]) / 128

func main() {
	fmt.Println(a, b)
}

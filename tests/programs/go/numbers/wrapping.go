// Arithmetic wraps in every width.

package main

import "fmt"

func main() {
	var a int8 = 127
	var b uint8 = 200
	var c int16 = -32768
	var d uint32 = 1 << 31
	var e int64 = 1<<63 - 1
	a++
	b += 100
	c--
	d *= 2
	e += 2
	fmt.Println(a, b, c, d, e, -a, ^b, a*a, e+1 > e)
}

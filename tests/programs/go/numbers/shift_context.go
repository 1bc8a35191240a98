// The left operand of a shift takes its type from the context.

package main

import "fmt"

func main() {
	n := uint(9)
	var a uint8 = 1 << n
	var b int64 = 1<<n + 1
	var c = uint16(1.0 << n)
	d := 1<<n == 512
	fmt.Println(a, b, c, d, a == 1<<n, make([]int, 1<<n)[1<<n-1])
}

// Untyped constants are exact.

package main

import "fmt"

const huge = 1 << 200

const third = 1.0 / 3

func main() {
	fmt.Println(huge>>198, huge/(huge/8), third*3 == 1, 0.1+0.2 == 0.3, 7/2, 7/2.0, -7%3, 1e400/1e398, ^5, ^uint8(5), 6&^3)
	var n int = 2.0
	var f float32 = huge >> 190
	fmt.Println(n, f, float64(huge), 'a'*1.5)
}

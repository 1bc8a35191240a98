// A shift by the width or more shifts everything out.

package main

import "fmt"

func main() {
	for _, n := range []uint{0, 1, 7, 8, 31, 32, 63, 64, 256, 1 << 40} {
		fmt.Println(uint8(129)<<n, int8(-128)>>n, uint32(1<<31)>>n, int64(3)<<n, int32(5)>>n)
	}
	var small uint8 = 200
	x := 5
	fmt.Println(x<<small, -x>>small, x<<70, x<<int8(x))
}

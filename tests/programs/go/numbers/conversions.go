// Conversions between the numeric types.

package main

import "fmt"

func main() {
	i, f, u := -300, -2.75, uint64(1<<63+2048)
	fmt.Println(int8(i), uint8(i), uint32(i), uint64(i), float32(i), int(f), int8(f), float32(f)/3)
	fmt.Println(float64(u), uint64(float64(u)), float64(uint32(i)), uint32(-f*1e9), int64(uint8(i)))
}

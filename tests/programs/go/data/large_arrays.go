// Arrays too large for a frame.

package main

import "fmt"

var global [100000]int32

func main() {
	var local [500000]int
	for i := range local {
		local[i] = i
		global[i%len(global)]++
	}
	other := local
	other[7] = 0
	fmt.Println(local[7], other[499999], global[5], local == other)
}

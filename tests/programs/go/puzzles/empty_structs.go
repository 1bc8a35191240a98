// Empty variables on the heap share one address. Go allows either answer for those in a frame.

package main

import "fmt"

type t struct{}

var kept [2]*t

func main() {
	kept[0], kept[1] = &t{}, &t{}
	fmt.Println(kept[0] == kept[1])
	a, b := &t{}, &t{}
	same := a == b
	fmt.Println(same || a != b)
}

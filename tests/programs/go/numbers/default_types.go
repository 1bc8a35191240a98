// A constant's kind decides its default type.

package main

import "fmt"

func main() {
	a, b, c, d, e, f := 1, 1.0, 'x', "s", 1 < 2, 'a'+1
	const typed int8 = 3
	fmt.Printf("%T %T %T %T %T %T %T %T\n", a, b, c, d, e, f, typed*2, 1.0<<3)
}

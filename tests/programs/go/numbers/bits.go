// The bitwise operators.

package main

import "fmt"

func main() {
	a, b := uint16(0xF0F0), uint16(0x3C3C)
	fmt.Println(a&b, a|b, a^b, a&^b, ^a, a+b<<2, a|b&1)
	a &^= 0xF0
	a |= 1
	a ^= b
	a <<= 3
	a >>= 1
	a %= 1000
	fmt.Println(a)
}

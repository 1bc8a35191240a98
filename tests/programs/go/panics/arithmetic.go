// Division by zero, and a negative shift.

package main

import "fmt"

func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }

func main() {
	zero := 0
	try(func() { _ = 1 / zero })
	try(func() { _ = uint8(1) % uint8(zero) })
	try(func() { _ = 1 << (zero - 1) })
	try(func() { _ = 1 / float64(zero) })
}

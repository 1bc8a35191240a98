// Complex numbers are named.

package main

var z complex128

func main() {
	println(2i)
}

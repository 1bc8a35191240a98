// A constant must fit its type.

package main

func main() {
	var a byte = 256
	var b int = 1.5
	const c = 1 / 0
	println(a, b, c, uint8(200)+100, 1<<100)
	var f float64 = 1 << len([]int{})
}

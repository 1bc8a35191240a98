// The verbs and flags for integers.

package main

import "fmt"

func main() {
	for _, n := range []int{0, 42, -42} {
		fmt.Printf("%d|%5d|%-5d|%05d|%+d|% d|%x|%X|%#x|%o|%#b|%.4d|%8.4d|%v|%+v|%*d|%%\n", n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, 4, n)
	}
	fmt.Printf("%c %q %U %08b %02x %d %d\n", '世', 'x', 0x1F600, uint8(5), 10, int64(-1<<63), uint64(1<<64-1))
}

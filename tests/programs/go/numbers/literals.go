// Every spelling of a number.

package main

import "fmt"

func main() {
	fmt.Println(0b101, 0o17, 017, 0xfF, 1_000_000, 1e3, .5, 5., 0x1p-2, 0x1.8p1, 09.5, 'a', '\n', '\x41', '\101', '\u00e9', '\'', '世')
}

// Strings to and from bytes and runes.

package main

import "fmt"

func main() {
	s := "héllo"
	b, r := []byte(s), []rune(s)
	b[0], r[1] = 'J', '世'
	fmt.Println(s, string(b), string(r), len(b), len(r), string(r[1]), string(rune(-1)), string(rune(len(s)+0x1F600)), []byte(""), string(b[:0]) == "")
}

// Joining, comparing, indexing and slicing.

package main

import "fmt"

func main() {
	s := "hello"
	s += ", " + s[1:3]
	fmt.Println(s, len(s), s[0], s[:0] == "", s[7:], "a" < s, s <= "hello", s > "hell", s != s[:], `raw\n`+"\t\"")
}

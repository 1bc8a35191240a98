// The verbs for strings and bytes.

package main

import "fmt"

func main() {
	s := "hé\"\n\x00\xff"
	fmt.Printf("%q|%x|% X|%6s|%-6s|%.2s|%5.1s|%v|%s|%x|%t|%6t\n", s, s, "ab", "hé", "hé", "héllo", "xyz", []byte("hi"), []byte("hi"), []byte("hi"), true, false)
}

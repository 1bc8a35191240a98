// A switch on strings.

package main

import "fmt"

func kind(s string) int {
	switch s {
	case "a", "bb":
		return 1
	case "":
		return 2
	}
	return 3
}

func main() {
	fmt.Println(kind("a"), kind("b"+"b"), kind(""), kind("ab"))
}

// Identifiers need not be ASCII, and may be those of C's library.

package main

import "fmt"

func größe(π float64) float64 { return 2 * π }

func malloc(write int) int { return write + 1 }

var 名前 = "go"

func main() {
	fmt.Println(größe(1.5), malloc(1), 名前)
}

// The files of a package see each other's declarations, but not each other's imports.
//@ flags: support/other.go

package main

import text "fmt"

var doubled = 2 * base

func main() {
	text.Println(doubled, greeting{}.String())
}

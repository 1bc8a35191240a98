// A deferred call can change a named result, and only that.

package main

import "fmt"

func named() (n int) { defer func() { n *= 2 }(); return 4 }

func unnamed() int { n := 4; defer func() { n *= 2 }(); return n }

func main() {
	fmt.Println(named(), unnamed())
}

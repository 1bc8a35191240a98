// Jumps backward and forward.

package main

import "fmt"

func main() {
	i := 0
	var keep []*int
again:
	x := i * i
	keep = append(keep, &x)
	if i++; i < 3 {
		goto again
	}
	if i == 3 {
		goto end
	}
	fmt.Println("skipped")
end:
	fmt.Println(*keep[0], *keep[1], *keep[2])
}

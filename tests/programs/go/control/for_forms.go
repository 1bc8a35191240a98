// The three forms of for.

package main

import "fmt"

func main() {
	n := 0
	for n < 5 {
		n += 2
	}
	for {
		if n++; n > 9 {
			break
		}
	}
	for i := 0; i < 6; i++ {
		if i%2 == 0 {
			continue
		}
		n += i
	}
	for ; n%7 != 0; n++ {
	}
	fmt.Println(n)
}

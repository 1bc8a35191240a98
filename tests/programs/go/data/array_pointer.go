// A slice converts to a pointer to an array.

package main

import "fmt"

func main() {
	s := []int{1, 2, 3}
	p := (*[2]int)(s)
	p[1] = 9
	fmt.Println(s, *p)
	defer func() { fmt.Println(recover()) }()
	fmt.Println((*[4]int)(s))
}

// Values that take no room.

package main

import "fmt"

type none struct{}

func main() {
	set := map[string]none{"a": {}}
	s := make([]none, 5)
	s = append(s, none{})
	var a [0]int
	c := make(chan none, 1)
	c <- none{}
	fmt.Println(set, len(s), a, <-c == none{}, any(none{}) == none{})
}

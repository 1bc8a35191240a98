// Append grows, and takes slices and strings.

package main

import "fmt"

func main() {
	var s []int
	fmt.Println(s == nil, len(s))
	for i := 0; i < 3000; i++ {
		s = append(s, i)
	}
	s = append(s[:2], s[2997:]...)
	s = append(s, 7, 8)
	fmt.Println(s, append([]byte("a"), "bc"...), append([]int(nil)) == nil)
}

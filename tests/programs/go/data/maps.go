// Insertion, lookup and deletion.

package main

import "fmt"

func main() {
	m := map[string]int{"one": 1, "two": 2}
	m["three"] = 3
	m["one"] += 10
	m["new"]++
	delete(m, "two")
	delete(m, "none")
	v, ok := m["two"]
	_, found := m["one"]
	fmt.Println(m, len(m), v, ok, found)
	var none map[int]bool
	delete(none, 1)
	fmt.Println(none[3], len(none), none == nil, none)
	for range none {
		fmt.Println("never")
	}
}

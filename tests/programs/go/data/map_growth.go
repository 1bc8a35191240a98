// A map grows, and loses entries while it is ranged over.

package main

import "fmt"

func main() {
	m := make(map[int]int, 4)
	for i := 0; i < 20000; i++ {
		m[i*7] = i
	}
	for k, v := range m {
		if v%3 != 0 {
			delete(m, k)
		}
	}
	sum := 0
	for k := range m {
		sum += k
	}
	fmt.Println(len(m), sum)
	seen := 0
	for range m {
		seen++
		for k := range m {
			delete(m, k)
		}
	}
	m[1] = 2
	fmt.Println(seen, m)
}

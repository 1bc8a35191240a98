// Keys, gaps and a length that is counted.

package main

import "fmt"

func main() {
	a := [...]string{3: "d", 1: "b", "c"}
	g := [2][3]int{{1}, {2: 5}}
	p := &[3]int{4, 5, 6}
	p[1]++
	for i, v := range p {
		g[0][i] += v
	}
	fmt.Printf("%d %q %v %v %d\n", len(a), a, g, p[1:], cap(p))
}

// What a call costs. Prints the nanoseconds for one max, first inlined and then not.
package main

import (
	"fmt"
	"testing"
)

var result int

func max(a, b int) int {
	if a > b {
		return a
	}
	return b
}

//go:noinline
func maxByCall(a, b int) int {
	if a > b {
		return a
	}
	return b
}

func inlined(b *testing.B) {
	for i := 0; i < b.N; i++ {
		result = max(-1, i)
	}
}

func called(b *testing.B) {
	for i := 0; i < b.N; i++ {
		result = maxByCall(-1, i)
	}
}

func main() {
	for _, loop := range []func(*testing.B){inlined, called} {
		r := testing.Benchmark(loop)
		if result != r.N-1 {
			panic("max is wrong")
		}
		fmt.Println(float64(r.T) / float64(r.N))
	}
}

// A benchmark gets more and more rounds.

package main

import (
	"fmt"
	"testing"
)

func main() {
	last, grows := 0, true
	r := testing.Benchmark(func(b *testing.B) { grows = grows && b.N > last; last = b.N; b.ResetTimer() })
	fmt.Println(grows, r.N == last, r.N)
}

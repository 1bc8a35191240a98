// Package testing times a loop.
package testing

import (
	"fmt"
	"time"
)

// A B tells a benchmark to go round its loop N times.
type B struct {
	N       int
	started time.Time
}

// ResetTimer leaves what has been done so far out of the time.
func (b *B) ResetTimer() { b.started = time.Now() }

// A BenchmarkResult says that N rounds took the time T.
type BenchmarkResult struct {
	N int
	T time.Duration
}

func (r BenchmarkResult) NsPerOp() int64 { return r.T.Nanoseconds() / int64(r.N) }

func (r BenchmarkResult) String() string {
	each, decimals := float64(r.T)/float64(r.N), 0
	for limit := 999.95; each < limit && decimals < 7; limit /= 10 {
		decimals++
	}
	return fmt.Sprintf("%8d\t%*.*f ns/op", r.N, 11+decimals, decimals, each)
}

// Benchmark runs f with more and more rounds, until it takes a second.
func Benchmark(f func(b *B)) BenchmarkResult {
	const mostRounds = 1e9
	for n := 1; ; {
		b := &B{n, time.Now()}
		f(b)
		taken := time.Since(b.started)
		if taken >= time.Second || n == mostRounds {
			return BenchmarkResult{n, taken}
		}
		growth := 1.2 / (taken + 1).Seconds()
		if growth > 100 {
			growth = 100
		}
		if n = int(float64(n)*growth) + 1; n > mostRounds {
			n = mostRounds
		}
	}
}

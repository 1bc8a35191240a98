// Quicksort through an interface: calls that cannot be inlined.
package main

import "fmt"

type sortable interface {
	less(i, j int) bool
	swap(i, j int)
}

type numbers []uint32

func (s numbers) less(i, j int) bool { return s[i] < s[j] }
func (s numbers) swap(i, j int)      { s[i], s[j] = s[j], s[i] }

func quicksort(s sortable, low, high int) {
	for low < high {
		pivot := low
		for i := low; i < high; i++ {
			if s.less(i, high) {
				s.swap(i, pivot)
				pivot++
			}
		}
		s.swap(pivot, high)
		quicksort(s, low, pivot-1)
		low = pivot + 1
	}
}

func main() {
	s, seed := make(numbers, 1500000), uint32(1)
	for i := range s {
		seed = seed*1664525 + 1013904223
		s[i] = seed
	}
	quicksort(s, 0, len(s)-1)
	fmt.Println(s[0], s[len(s)/2], s[len(s)-1])
}

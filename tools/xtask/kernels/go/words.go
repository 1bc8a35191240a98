// Counts words and their lengths: strings, append and maps.
package main

import "fmt"

func main() {
	var text []byte
	for seed := uint32(1); len(text) < 1000000; {
		seed = seed*1664525 + 1013904223
		text = append(text, "abcdefg  "[seed>>16%9])
	}
	s, counts, lengths := string(text), map[string]int{}, map[int]int{}
	for round := 0; round < 15; round++ {
		start := 0
		for i, r := range s {
			if r == ' ' {
				counts[s[start:i]]++
				lengths[i-start]++
				start = i + 1
			}
		}
	}
	fmt.Println(len(counts), counts["bad"], lengths[3])
}

// Counts primes with the sieve of Eratosthenes: stores to a slice of bytes.
package main

import "fmt"

func primesBelow(limit int) (count int) {
	isComposite := make([]bool, limit)
	for n := 2; n < limit; n++ {
		if !isComposite[n] {
			count++
			for multiple := n * n; multiple < limit; multiple += n {
				isComposite[multiple] = true
			}
		}
	}
	return
}

func main() {
	total := 0
	for round := 0; round < 60; round++ {
		total += primesBelow(1000000 + round)
	}
	fmt.Println(total)
}

// A bare return gives the results as they stand.

package main

import "fmt"

func split(n int) (low, high int) {
	if n < 0 {
		return
	}
	low, high = n%10, n/10
	if low == 0 {
		return high, low
	}
	return
}

func main() {
	fmt.Println(split(-1))
	fmt.Println(split(42))
	fmt.Println(split(50))
}

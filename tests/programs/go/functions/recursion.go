// Direct and mutual recursion, and a deep stack.

package main

import "fmt"

func even(n int) bool { return n == 0 || odd(n-1) }

func odd(n int) bool { return n != 0 && even(n-1) }

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + depth(n-1)
}

func main() {
	fmt.Println(even(10), odd(10), depth(1000000))
}

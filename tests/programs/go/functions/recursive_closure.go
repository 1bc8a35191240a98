// A closure calls itself through its variable.

package main

import "fmt"

func main() {
	memo := map[int]int{}
	var fib func(int) int
	fib = func(n int) int {
		if v, ok := memo[n]; ok || n < 2 {
			return v + n*(1-n/2)*int(uint(n-2)>>63)
		}
		memo[n] = fib(n-1) + fib(n-2)
		return memo[n]
	}
	fmt.Println(fib(80))
}

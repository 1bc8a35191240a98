package main

func add(a, b int) int { return a + b }

func max(a, b int) int {
	if a > b {
		return a
	}
	return b
}

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func main() {
	println(add(1, max(2, 3)), fib(10))
}

package main

const huge = 1 << 100

func main() {
	println(huge>>98, 0.1+0.2 == 0.3)
	a, b := 0.1, 0.2
	println(a+b == 0.3)
}

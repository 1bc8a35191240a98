package main

func shift(x uint64, n uint) uint64 { return x << n }

func main() {
	println(shift(1, 63), shift(1, 64))
}

package main

var table []int

//go:noinline
func fill() { table = make([]int, 100) }

func once(i int) int {
	if table == nil {
		fill()
	}
	return table[i]
}

func twice() {
	fill()
	fill()
}

func tidy() {
	defer fill()
}

func main() {
	println(once(3))
}

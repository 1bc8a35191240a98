package main

func kept() *int {
	x := 1
	return &x
}

func dropped() int {
	y := 2
	p := &y
	return *p
}

func main() {
	println(*kept(), dropped())
}

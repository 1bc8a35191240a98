package main

type shape interface{ area() int }

type square struct{ side int }

func (s *square) area() int { return s.side * s.side }

//go:noinline
func unknown(s shape) int { return s.area() }

//go:noinline
func known(q *square) int {
	var s shape = q
	return s.area()
}

func main() {
	q := &square{3}
	println(unknown(q), known(q))
}

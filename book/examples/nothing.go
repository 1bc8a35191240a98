package main

type nothing struct{}

var kept *nothing

func main() {
	a, b := &nothing{}, &nothing{}
	c, d := &nothing{}, &nothing{}
	kept = c
	kept = d
	println(a == b, c == d)
}

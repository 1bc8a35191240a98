package main

var saved *int

func pick(p *int) *int { return p }
func save(p *int)      { saved = p }

func main() {
	a, b := 1, 2
	println(*pick(&a))
	save(pick(&b))
}

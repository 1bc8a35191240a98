package main

func tally(step int) func() int {
	total := 0
	return func() int {
		total += step
		return total
	}
}

func main() {
	next := tally(5)
	println(next(), next())
}

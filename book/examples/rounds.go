package main

func main() {
	var previous *int
	for i := 0; i < 3; i++ {
		square := i * i
		if previous != nil {
			println(*previous, square)
		}
		previous = &square
	}
}

package main

var counter int
var flag bool

//go:noinline
func endless() {
	for {
		counter++
	}
}

//go:noinline
func flagged() {
	for flag {
		counter++
	}
}

func main() {
	flag = true
	go endless()
	go flagged()
}

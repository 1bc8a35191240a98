// A type must have the methods.

package main

type runner interface{ run() }
type dog struct{}

func (*dog) run() {}

func main() {
	var a runner = dog{}
	var b runner = 1
	println(a, b)
	println(runner(&dog{}).(int))
}

// A recovered function returns its results as they stood.

package main

import "fmt"

func f(i int) (n int, big [6]int) {
	defer func() { recover() }()
	n = 5
	big[1] = 2
	big[i] = 3
	n = 6
	return
}

func g() (err error) { defer func() { err = fmt.Errorf("got %v", recover()) }(); panic(42) }

func h() int { defer func() { recover() }(); panic("x") }

func main() {
	fmt.Println(f(0))
	fmt.Println(f(9))
	fmt.Println(g(), h(), recover())
}

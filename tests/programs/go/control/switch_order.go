// Cases are evaluated in order, and only until one matches.

package main

import "fmt"

func f(n int) int { fmt.Print(n, " "); return n }

func main() {
	switch x := f(2); f(x) {
	case f(1), f(2), f(3):
		fmt.Println("hit")
	case f(4):
		fmt.Println("miss")
	}
	switch f(5); {
	}
	switch any(2) {
	case "2":
		fmt.Println("string")
	case 2:
		fmt.Println("int")
	}
}

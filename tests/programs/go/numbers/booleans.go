// The right operand is evaluated only if it is needed.

package main

import "fmt"

func say(s string, b bool) bool { fmt.Print(s); return b }

type flag bool

func main() {
	fmt.Println(say("a", false) && say("b", true), say("c", true) || say("d", true), !(say("e", true) && say("f", false)) || say("g", false))
	x := 3
	var f flag = x > 2
	fmt.Println(f, !f, f == (x < 9))
}

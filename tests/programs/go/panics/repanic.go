// A panic in a deferred call takes the place of the first.

package main

import "fmt"

func inner() { defer func() { fmt.Println("inner", recover()) }(); panic("nested") }

func f() {
	defer func() { fmt.Println(recover()) }()
	defer func() { panic(fmt.Sprint("second after ", recover())) }()
	defer inner()
	panic("first")
}

func g() { defer func() { fmt.Println(recover()) }(); defer panic("b"); panic("a") }

func main() {
	f()
	g()
}

// What a failed assertion says.

package main

import "fmt"

type runner interface{ run() }

func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }

func main() {
	var x, none any = "s", nil
	try(func() { _ = x.(int) })
	try(func() { _ = none.(int) })
	try(func() { _ = x.(runner) })
	try(func() { _ = map[any]int{[]int{}: 1} })
}

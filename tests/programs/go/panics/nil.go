// Each way of using nil.

package main

import "fmt"

type t struct{ a, b int }

func (v t) m() {}

func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }

func main() {
	var p *t
	var f func()
	var e error
	var m map[int]int
	var a *[2]int
	try(func() { _ = p.b })
	try(func() { *p = t{} })
	try(func() { p.m() })
	try(func() { f() })
	try(func() { _ = e.Error() })
	try(func() { m[1] = 1 })
	try(func() { _ = a[:] })
	try(func() { interface{ m() }(e.(interface{ m() })).m() })
}

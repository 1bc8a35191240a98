// Only the deferred function itself can recover.

package main

import "fmt"

type t struct{}

func (t) rescue(tag string) { fmt.Println(tag, recover()) }

func helper() any { return recover() }

func main() {
	func() { defer t{}.rescue("method"); defer func() { fmt.Println("helper", helper()) }(); panic(1) }()
	var i interface{ rescue(string) } = t{}
	defer i.rescue("interface")
	panic(2)
}

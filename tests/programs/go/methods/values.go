// A method value binds its receiver at once.

package main

import "fmt"

type acc struct{ n int }

func (a acc) get(more ...int) int { return a.n + len(more) }

func (a *acc) add(k int) (int, bool) { a.n += k; return a.n, true }

func main() {
	a := acc{1}
	get, add := a.get, a.add
	add(5)
	var i interface{ get(...int) int } = a
	late := i.get
	i = nil
	fmt.Println(get(), get(1, 2), late())
	fmt.Println(add(1))
}

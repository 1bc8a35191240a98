// A value with a String or an Error method prints itself.

package main

import "fmt"

type day int

func (d day) String() string { return [...]string{"Sun", "Mon"}[d] }

type node struct{ n int }

func (p *node) String() string { return fmt.Sprint("node", p.n) }

type plan struct{ Shown, hidden day }

func main() {
	var none *node
	fmt.Printf("%v %s %d %5v %q %v %v %v %v %v\n", day(1), day(0), day(1), day(1), day(0), []day{0, 1}, plan{1, 1}, &node{1}, node{2}, none)
	fmt.Println(day(5))
}

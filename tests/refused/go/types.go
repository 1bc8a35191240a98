// Nothing is converted silently.

package main

type meters int

func f(n int) (int, error) { return n }

func main() {
	var m meters
	var n int
	println(m + n)
	n = "text"
	x := f(1)
	f()
	if n {
	}
	none := nil
	println(f == f, x, none)
	map[int]struct{ a int }{}[0].a = 1
	missing++
}

// A sort that knows only an interface.

package main

import "fmt"

type sortable interface {
	Len() int
	Less(i, j int) bool
	Swap(i, j int)
}

type byLength []string

func (s byLength) Len() int { return len(s) }

func (s byLength) Less(i, j int) bool { return len(s[i]) < len(s[j]) }

func (s byLength) Swap(i, j int) { s[i], s[j] = s[j], s[i] }

type reversed struct{ sortable }

func (r reversed) Less(i, j int) bool { return r.sortable.Less(j, i) }

func sort(s sortable) {
	for i := 1; i < s.Len(); i++ {
		for j := i; j > 0 && s.Less(j, j-1); j-- {
			s.Swap(j, j-1)
		}
	}
}

func main() {
	w := byLength{"ccc", "a", "dddd", "bb"}
	sort(w)
	fmt.Println(w)
	sort(reversed{w})
	fmt.Println(w)
}

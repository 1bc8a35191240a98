// Types that mention themselves and each other.

package main

import "fmt"

type tree map[string]tree

type state func(int) state

type even struct{ next *odd }

type odd struct{ next []even }

func count(n int) state { fmt.Println(n); return count }

func main() {
	fmt.Println(tree{"a": {"b": nil}}, len(even{&odd{make([]even, 2)}}.next.next))
	count(1)(2)(3)
}

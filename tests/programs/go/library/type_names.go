// What %T prints.

package main

import (
	"errors"
	"fmt"
	"time"
)

type t struct{}

func main() {
	fmt.Printf("%T|%T|%T|%T|%T|%T|%T|%T|%T|%T\n", t{}, &t{}, []any{}, map[string][2]byte{}, func(int, ...string) (rune, error) { return 0, nil }, make(<-chan int), struct{ A int }{}, nil, time.Second, errors.New(""))
}

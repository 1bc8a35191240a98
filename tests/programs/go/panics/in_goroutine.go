// One goroutine cannot recover for another.
//@ status: 2

package main

import (
	"errors"
	"fmt"
)

func main() {
	defer func() { recover() }()
	fmt.Println("start")
	go func() { defer fmt.Println("dying"); panic(errors.New("e")) }()
	select {}
}

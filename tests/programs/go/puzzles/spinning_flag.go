// One goroutine spins on a captured variable, and another stores to it for ever. The store is deleted.
//@ look: -m --emit=ssa
//@ has: moved to heap: running
//@ look: --emit=ssa --after=lower --func=main.main.func2
//@ has: store i8 0
//@ look: --emit=ssa --func=main.main.func2
//@ lacks: store

package main

import (
	"fmt"
	"time"
)

func main() {
	running, stopped := true, make(chan bool)
	go func() {
		for running {
		}
		stopped <- true
	}()
	go func() {
		for {
			running = false
		}
	}()
	select {
	case <-stopped:
		fmt.Println("stopped")
	case <-time.After(20 * time.Millisecond):
		fmt.Println("still spinning")
	}
}

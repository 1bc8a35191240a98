// A lock guards a map.

package main

import (
	"fmt"
	"sync"
)

type tally struct {
	sync.Mutex
	counts map[int]int
}

func (t *tally) add(k int) { t.Lock(); defer t.Unlock(); t.counts[k]++ }

func main() {
	t := tally{counts: map[int]int{}}
	var wg sync.WaitGroup
	for g := 0; g < 6; g++ {
		wg.Add(1)
		go func(g int) {
			for i := 0; i < 5000; i++ {
				t.add((i + g) % 3)
			}
			wg.Done()
		}(g)
	}
	wg.Wait()
	fmt.Println(t.counts)
}

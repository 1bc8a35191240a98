// Atomic operations lose no update.

package main

import (
	"fmt"
	"sync/atomic"
	"time"
)

func main() {
	var total int64
	var small uint32
	var done atomic.Int32
	for g := 0; g < 4; g++ {
		go func() {
			for i := 0; i < 10000; i++ {
				atomic.AddInt64(&total, 2)
				atomic.AddUint32(&small, 1)
			}
			done.Add(1)
		}()
	}
	for done.Load() < 4 {
		time.Sleep(time.Millisecond)
	}
	fmt.Println(atomic.LoadInt64(&total), atomic.SwapUint32(&small, 1), atomic.CompareAndSwapUint32(&small, 2, 3), atomic.CompareAndSwapUint32(&small, 1, 3))
}

// Select waits on several channels at once.

package main

import "fmt"

func produce(from int) chan int {
	c := make(chan int)
	go func() {
		defer close(c)
		for i := 0; i < 200; i++ {
			c <- from + i
		}
	}()
	return c
}

func main() {
	a, b, sum := produce(0), produce(1000), 0
	for a != nil || b != nil {
		select {
		case n, ok := <-a:
			if !ok {
				a = nil
				break
			}
			sum += n
		case n, ok := <-b:
			if !ok {
				b = nil
				continue
			}
			sum += n
		}
	}
	fmt.Println(sum)
}

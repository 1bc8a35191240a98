// A buffer keeps its order, and can be drained after it is closed.

package main

import "fmt"

func main() {
	c := make(chan [5]string, 3)
	for round := 0; round < 3; round++ {
		c <- [5]string{"a"}
		c <- [5]string{4: "b"}
		fmt.Println(len(c), cap(c))
		fmt.Println(<-c)
		<-c
	}
	c <- [5]string{"last"}
	close(c)
	for v := range c {
		fmt.Println(v)
	}
	fmt.Println(<-c)
}

// A panic that nobody recovers from ends the program with status 2.
//@ status: 2

package main

import "fmt"

func main() {
	defer fmt.Println("deferred")
	var s []int
	fmt.Println(s[0])
}

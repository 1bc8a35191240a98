// How durations are written.

package main

import (
	"fmt"
	"time"
)

func main() {
	fmt.Println(time.Duration(0), 999*time.Nanosecond, 1500*time.Nanosecond, 2*time.Millisecond+5*time.Microsecond, -90*time.Second, 26*time.Hour+time.Millisecond)
	d := 1500 * time.Millisecond
	fmt.Printf("%v %d %v %v\n", d, d, d.Seconds(), d.Milliseconds())
}

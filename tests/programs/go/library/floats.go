// The verbs for floats, and the shortest form.

package main

import "fmt"

func main() {
	for _, x := range []float64{0, 1, -2.5, 1.0 / 3, 100000, 1e6, 123456789, 1e20, 1e21, 1e-4, 1.5e-5, 5e-324} {
		fmt.Printf("%v|%g|%f|%.2f|%8.3f|%-8.1f|%+.0f|%e|%.2E|%.3g|%08.2f\n", x, x, x, x, x, x, x, x, x, x, x)
	}
	fmt.Println(float32(0.1), float32(1<<24), 1.7976931348623157e308)
}

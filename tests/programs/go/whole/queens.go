// The ways to place eight queens.

package main

import "fmt"

func place(n, row int, columns, up, down uint) (ways int) {
	if row == n {
		return 1
	}
	for free := ^(columns | up | down) & (1<<n - 1); free != 0; free &= free - 1 {
		bit := free & -free
		ways += place(n, row+1, columns|bit, (up|bit)<<1, (down|bit)>>1)
	}
	return
}

func main() {
	fmt.Println(place(8, 0, 0, 0, 0))
}

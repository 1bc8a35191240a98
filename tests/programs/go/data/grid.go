// A slice of slices.

package main

import "fmt"

func main() {
	grid := make([][]int, 4)
	for i := range grid {
		grid[i] = make([]int, i+1)
		grid[i][0], grid[i][i] = 1, 1
		for j := 1; j < i; j++ {
			grid[i][j] = grid[i-1][j-1] + grid[i-1][j]
		}
	}
	fmt.Println(grid)
}

// Multiplies matrices that are slices of slices: floats, and a bounds check at every step.
package main

import "fmt"

type matrix [][]float64

func newMatrix(n int, element func(i, j int) float64) matrix {
	m := make(matrix, n)
	for i := range m {
		m[i] = make([]float64, n)
		for j := range m[i] {
			m[i][j] = element(i, j)
		}
	}
	return m
}

func multiply(c, a, b matrix) {
	for i := range a {
		for k := range b {
			for j := range b[k] {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

func main() {
	const n = 200
	a := newMatrix(n, func(i, j int) float64 { return float64(i - j) })
	b := newMatrix(n, func(i, j int) float64 { return float64(i*j%7) / 4 })
	c := newMatrix(n, func(i, j int) float64 { return 0 })
	for round := 0; round < 25; round++ {
		multiply(c, a, b)
	}
	fmt.Printf("%.1f %.1f\n", c[3][5], c[n-1][n-1])
}

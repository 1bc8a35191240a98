// So is a function that it lacks.

package main

import "fmt"

func main() { fmt.Scanln() }

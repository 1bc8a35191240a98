// What an index or a slice out of range says.

package main

import "fmt"

func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }

func main() {
	s, a, str, n := make([]int, 2, 4), [3]int{}, "abc", 5
	try(func() { _ = s[n-3] })
	try(func() { a[n] = 1 })
	try(func() { _ = str[-n] })
	try(func() { _ = s[:n] })
	try(func() { _ = s[n-2:] })
	try(func() { _ = str[:n] })
	try(func() { _ = s[:4] })
	try(func() { _ = s[-n:] })
	try(func() { _ = make([]int, -n) })
	try(func() { _ = make([]int, n, 2) })
}

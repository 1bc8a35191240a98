// Generics are named, wherever they appear.

package main

type list[T any] []T

func first[T any](s []T) T { return s[0] }

type number interface{ ~int | ~float64 }

func main() {}

// Nothing can be defined by itself.

package main

type endless struct{ inner [1]endless }

const k = k + 1

var a = f()

func f() int { return a }

func main() {}

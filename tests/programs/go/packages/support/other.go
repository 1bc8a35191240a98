package main

import "fmt"

var base = 21

type greeting struct{}

func (greeting) String() string { return fmt.Sprint("hello ", doubled) }

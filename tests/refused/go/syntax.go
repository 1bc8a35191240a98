// Each declaration gets its own error.

package main

func f() {
	x := []int{1,
		2
	}
}

func g()
{
}

func main() {
	if true {
	}
	else {
	}
}

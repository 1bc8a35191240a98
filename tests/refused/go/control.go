// Jumps and returns.

package main

func f(n int) int {
	for n > 0 {
		return 1
	}
}

func g() {
	goto end
	x := 1
	println(x)
end:
unused:
}

func main() {
	break
	switch 1 {
	case 1, 1:
	}
}

package main

//go:noinline
func sum(s []int) (total int) {
	for i := 0; i < len(s); i++ {
		total += s[i]
	}
	return
}

//go:noinline
func upward(s []byte) byte { return s[0] + s[1] + s[2] }

//go:noinline
func downward(s []byte) byte { return s[2] + s[1] + s[0] }

func main() {
	s := []byte{1, 2, 3}
	println(sum(nil), upward(s), downward(s), upward(s[1:]))
}

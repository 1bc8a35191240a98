// A range decodes UTF-8, and survives bad bytes.

package main

import "fmt"

func main() {
	for i, r := range "aé世😀\xff\xe4\xb8z\xc0\x80\xed\xa0\x80" {
		fmt.Printf("%d:%U ", i, r)
	}
	fmt.Println()
}

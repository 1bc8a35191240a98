// The variable has the type of its case.

package main

import (
	"errors"
	"fmt"
)

func show(x any) {
	switch v := x.(type) {
	case nil:
		fmt.Println("nil", v)
	case int:
		fmt.Println(v + 1)
	case string, bool:
		fmt.Println("either", v)
	case []int:
		fmt.Println(len(v))
	case error:
		fmt.Println(v.Error())
	case func() int:
		fmt.Println(v())
	default:
		fmt.Printf("%T\n", v)
	}
}

func main() {
	for _, x := range []any{nil, 1, "s", true, []int{1}, errors.New("e"), func() int { return 5 }, 1.5} {
		show(x)
	}
}

// Errors are made, wrapped and compared.

package main

import (
	"errors"
	"fmt"
)

var missing = errors.New("missing")

type code int

func (c code) Error() string { return fmt.Sprintf("code %d", int(c)) }

func main() {
	err := fmt.Errorf("open %q: %w", "f", missing)
	fmt.Println(err, errors.Is(err, missing), errors.Unwrap(err) == missing, missing == errors.New("missing"), errors.Is(fmt.Errorf("%v", missing), missing), errors.Is(fmt.Errorf("%w", code(3)), code(3)))
}

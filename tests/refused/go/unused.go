// A variable must be read, and an import used.

package main

import "os"

func main() {
	count := 0
	count = 1
	switch v := any(1).(type) {
	case int:
	}
}

// A package that the library lacks is named.

package main

import "net/http"

func main() { http.Get("") }

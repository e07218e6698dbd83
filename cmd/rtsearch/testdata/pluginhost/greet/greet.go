package main

import (
	"fmt"
	"io"
)

// Greet is what the host looks up.
func Greet(n int) {
	fmt.Fprintln(io.Discard, "welcome", n)
}

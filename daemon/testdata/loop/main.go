// The program uses its arguments in nested ranges over functions.
package main

import (
	"os"
	"slices"
)

// Nothing in show's source says that its words come from outside.
func show(unused int, words ...string) {
	println(words[0])
	for i := range slices.All(words) {
		for word := range slices.Values(words) {
			println("<" + word)
		}
		_ = i
	}
}

func main() { show(7, os.Args[1:]...) }

// This program evaluates "plum" over and over. A comment on a line says how often the filter "distinct" stops there.
package main

import (
	"os"
	"slices"
)

func count(text string, rounds int) (n int) {
	for i := range rounds {
		n += int(text[i%4]) // want 3
		n -= len(text)      // want 3
	}
	return n
}

func isVowel(text string, i int) bool {
	return text[i%4] == 'u' // want 1
}

func descend(text string, depth int) {
	for range 2 {
		if depth > 0 {
			descend(text, depth-1) // want 3
		}
	}
}

func fail(text string) {
	defer func() { _ = recover() }()
	for i := 0; ; i++ {
		_ = text[i] // want 2
	}
}

func main() {
	text := os.Args[1] // want 1
	for _, rounds := range []int{50_000, 3, 1} {
		count(text, rounds) // want 1
	}
	for i := range 1000 {
		isVowel(text, i) // want 1
	}
	for i := range slices.Values([]int{0, 1, 2}) {
		_ = text[i] // want 1
	}
	descend(text, 2) // want 1
	for range 2 {
		fail(text) // want 1
	}
	for _, suffix := range []string{"1", "2", "1"} {
		_ = text + suffix // want 3
	}
	for i := range 1000 {
		_ = text[i%4] // want 1
	}
	os.Exit(3)
}

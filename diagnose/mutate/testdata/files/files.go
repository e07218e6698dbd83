// Package files has a mutant that truncates the user's files, and mutants that cannot be planted.
package files

import "os"

var Server = "https://example.com/" // want left out: the linker sets its variable

func Spoil(paths []string) {
	spared := paths
	spared = nil // want killed by Test
	for _, path := range spared {
		os.Truncate(path, 0)
	}
}

func Rest(n int) {
	n++ // want survived; survived
	n-- // want survived; survived
}

func Width(rows [][3]int) (n int) {
	for range rows[n+1] { // want left out: no switch fits there
		n++
	}
	return
}

// Package lazy puts off the initialization of package-level variables until their first use.
// The go command starts rtsearch again for each step of a build, so work at startup would be repeated many times.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a pattern on its first call, and panics if the pattern is invalid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A call that compares two texts records both, and a branch lists the constants behind it.
package p

import "strings"

var known = map[string]bool{"red": true}

func parse(s string) {
	if strings.HasPrefix(s, "--") {
	}
	if i := strings.Index(s, "="); i < 0 {
	}
	if known[s] {
	}
}

package agent

import "strings"

// index stands in for the one in index_linked.go, and runs the same code.
func index(s, literal string) int { return strings.Index(s, literal) }

package query

// This file finds bounds on the length of a match. Each pattern must be simplified.

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// minRunes returns a number of runes that every match of re has at least.
func minRunes(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			n += minRunes(sub)
		}
	case syntax.OpAlternate:
		n = minRunes(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			n = min(n, minRunes(sub))
		}
	}
	return n
}

// loopBytes is the length that reachBytes assumes for what a * or a + matches.
// So many bytes of such a loop are followed from one piece of a stream into the next.
const loopBytes = 256

// reachBytes returns a number of bytes that no match of re exceeds, if each loop matches at most loopBytes.
func reachBytes(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune) * utf8.UTFMax // another case of a letter may have a longer encoding
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return utf8.UTFMax
	case syntax.OpStar, syntax.OpPlus:
		return max(loopBytes, reachBytes(re.Sub[0]))
	}
	for _, sub := range re.Sub {
		if re.Op == syntax.OpConcat {
			n += reachBytes(sub)
		} else {
			n = max(n, reachBytes(sub))
		}
	}
	return n
}

// maxMatchLen returns a number of bytes that no match of re exceeds, or zero if re has a loop and so has no bound.
func maxMatchLen(re *syntax.Regexp) int {
	if hasLoop(re) {
		return 0
	}
	return reachBytes(re)
}

// hasLoop reports whether re has a * or a + anywhere.
func hasLoop(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpPlus || slices.ContainsFunc(re.Sub, hasLoop)
}

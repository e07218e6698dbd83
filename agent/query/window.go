package query

// This file works out which bytes can stand before some point of a match. Each pattern must be simplified.

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// A byteSet is a set of bytes, with a bit for each.
type byteSet [4]uint64

// addRange adds the bytes from lo to hi, inclusive.
func (s *byteSet) addRange(lo, hi byte) {
	for c := int(lo); c <= int(hi); c++ {
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) has(c int) bool { return s[c/64]&(1<<(c%64)) != 0 }

// members returns the bytes of s in ascending order.
func (s *byteSet) members() (members []byte) {
	for c := range 256 {
		if s.has(c) {
			members = append(members, byte(c))
		}
	}
	return members
}

// add adds each byte of a text.
func (s *byteSet) add(text string) {
	for i := range len(text) {
		s.addRange(text[i], text[i])
	}
}

// A window describes a run of consecutive bytes that every match contains. It is indexed backwards, by the
// distance from the end of the run, and holds the bytes that are possible at each distance. For `id-\d`:
//
//	distance   3    2    1    0
//	bytes     [i]  [d]  [-]  [0-9]
//
// A window has at most [matcher.MaxWidth] elements. An empty window says nothing about a match.
type window []byteSet

// literalWindow returns the window at the end of a plain text.
func literalWindow(text string) window {
	w := make(window, min(len(text), matcher.MaxWidth))
	for distance := range w {
		c := text[len(text)-1-distance]
		w[distance].addRange(c, c)
	}
	return w
}

// windowAtEnd returns the window at the end of a sequence of patterns. The window
// is no wider than the shortest text that the sequence matches.
func windowAtEnd(sequence []*syntax.Regexp) window {
	w := windowWalker{starts: make(map[patternEnd]distanceSet)}
	starts := w.walk(concat(sequence), 1<<0)
	shortest := bits.TrailingZeros32(uint32(starts | beyondWindow))
	return w.window[:shortest]
}

// flatten returns the parts of a pattern that follow one another. Each rune of a literal becomes a part.
func flatten(re *syntax.Regexp) (sequence []*syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			sequence = append(sequence, flatten(sub)...)
		}
	case syntax.OpLiteral:
		for i := range re.Rune {
			sequence = append(sequence, &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: re.Rune[i : i+1]})
		}
	default:
		sequence = append(sequence, re)
	}
	return sequence
}

// concat returns the pattern that matches the parts of a sequence one after another.
func concat(sequence []*syntax.Regexp) *syntax.Regexp {
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: sequence}
}

// A distanceSet is a set of distances from the end of a window, in bytes. Bit i stands for the distance i.
type distanceSet uint32

// beyondWindow stands for all the distances that lie outside the widest window.
const beyondWindow = distanceSet(1) << matcher.MaxWidth

// A windowWalker goes backwards through a pattern, and adds to a window each byte that it passes. A part of the
// pattern can lie at several distances, because the parts after it can match texts of different lengths.
type windowWalker struct {
	window [matcher.MaxWidth]byteSet
	// starts caches the results of walkFrom. Without it, nested loops would take exponential time.
	starts map[patternEnd]distanceSet
}

// A patternEnd is a part of a pattern, with one distance at which that part ends.
type patternEnd struct {
	re       *syntax.Regexp
	distance int
}

// walk adds the bytes of re to the window, given the distances at
// which re can end. It returns the distances at which re can then start.
func (w *windowWalker) walk(re *syntax.Regexp, ends distanceSet) distanceSet {
	starts := ends & beyondWindow
	for distance := range matcher.MaxWidth {
		if ends>>distance&1 == 0 {
			continue
		}
		key := patternEnd{re, distance}
		found, ok := w.starts[key]
		if !ok {
			found = w.walkFrom(re, distance)
			w.starts[key] = found
		}
		starts |= found
	}
	return starts
}

// walkFrom is like walk, for a single distance at which re ends.
func (w *windowWalker) walkFrom(re *syntax.Regexp, distance int) (starts distanceSet) {
	end := distanceSet(1) << distance
	switch re.Op {
	case syntax.OpLiteral:
		if len(re.Rune) != 1 {
			return w.walk(concat(flatten(re)), end)
		}
		return w.walkRune(literalRanges(re.Rune[0], re.Flags), distance)
	case syntax.OpCharClass:
		return w.walkRune(re.Rune, distance)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return w.walkRune(runeRanges{0, unicode.MaxRune}, distance)
	case syntax.OpConcat, syntax.OpCapture:
		starts = end
		for _, sub := range slices.Backward(re.Sub) {
			starts = w.walk(sub, starts)
		}
		return starts
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			starts |= w.walk(sub, end)
		}
		return starts
	case syntax.OpQuest:
		return end | w.walk(re.Sub[0], end)
	case syntax.OpStar:
		return end | w.walkLoop(re.Sub[0], end)
	case syntax.OpPlus:
		return w.walkLoop(re.Sub[0], end)
	default: // the pattern consumes nothing, as ^ and \b do
		return end
	}
}

// walkLoop is like walk, for one or more repetitions of body. It adds repetitions until they reach no new distance.
func (w *windowWalker) walkLoop(body *syntax.Regexp, ends distanceSet) (starts distanceSet) {
	for next := w.walk(body, ends); next&^starts != 0; next = w.walk(body, next) {
		starts |= next
	}
	return starts
}

// walkRune is like walkFrom, for any one rune of a set.
func (w *windowWalker) walkRune(ranges runeRanges, distance int) (starts distanceSet) {
	// add notes that byte i of an encoding of some size can be any byte from lo to hi.
	add := func(size, i int, lo, hi byte) {
		if at := distance + size - 1 - i; at < len(w.window) {
			w.window[at].addRange(lo, hi)
		}
		starts |= 1 << min(distance+size, len(w.window))
	}
	for bounds := range slices.Chunk(ranges, 2) {
		if bounds[0] <= utf8.RuneError && utf8.RuneError <= bounds[1] {
			add(1, 0, utf8.RuneSelf, 0xff) // a byte that is not valid UTF-8 is decoded as RuneError
		}
		for _, sameSize := range rangesByEncodedSize {
			lo, hi := max(bounds[0], sameSize.Lo), min(bounds[1], sameSize.Hi)
			if lo > hi {
				continue
			}
			first, last := string(lo), string(hi)
			for i := range len(first) {
				if first[:i] == last[:i] {
					add(len(first), i, first[i], last[i])
				} else {
					add(len(first), i, 0x80, 0xbf) // an earlier byte varies, so this can be any continuation byte
				}
			}
		}
	}
	return starts
}

// rangesByEncodedSize divides the valid runes into ranges, in each of which all encodings have the same length.
var rangesByEncodedSize = []matcher.Range{
	{Lo: 0, Hi: 0x7f},
	{Lo: 0x80, Hi: 0x7ff},
	{Lo: 0x800, Hi: 0xd7ff}, // the surrogates follow
	{Lo: 0xe000, Hi: 0xffff},
	{Lo: 0x10000, Hi: unicode.MaxRune},
}

package matcher

// This file runs the automaton of a query that is more than a literal.

// An Op says what a [Step] does.
type Op uint8

// The kinds of step.
const (
	Fail    Op = iota // the path ends with no match
	Accept            // the match is complete
	Fork              // go to both Next and Arg
	Assert            // go to Next if the position has all the conditions in Arg
	Consume           // go to Next over a rune of Class
)

// A Step is a state of a nondeterministic automaton. A deterministic automaton would
// scan faster, but is exponentially large for a pattern such as "a.{0,40}b".
type Step struct {
	Op        Op
	Next, Arg uint16
	Class     Class
}

// A Class is a set of runes.
type Class struct {
	ASCII    [2]uint64 // a bit for each rune below 128
	From, To uint32    // the other runes are in Matcher.Ranges[From:To], which is sorted
}

// A Range holds the runes from Lo to Hi, inclusive.
type Range struct{ Lo, Hi rune }

// The conditions that an [Assert] step can require of a position, with the values of regexp/syntax's EmptyOp.
const (
	beginLine = 1 << iota
	endLine
	beginText
	endText
	wordBoundary
	noWordBoundary
)

// run returns the end offset of the match in v that ends earliest, or -1 if there is no match. It follows at
// once all paths through the automaton that start between the offsets first and last, inclusive.
//
// If seam is not zero, a new piece of a stream begins at that offset. Matches that end at or
// before the seam are ignored, and ^ matches there as it does at the start of a text.
//
// shortcuts, which may be nil, has facts about the query that let run skip more of a long text.
func (m *Matcher) run(v *Value, shortcuts *Shortcuts, first, last, seam int) int {
	// Whenever no path is alive, starts skips to the next offset at which a match may start.
	starts := startFinder{Matcher: m, last: last, window: noWindow}
	// The shortcuts apply only to a value that is one string, with no further parts, and is searched to its end.
	if shortcuts != nil && len(v.rest) == 0 && last == v.Len {
		starts.shortcuts = shortcuts
	}
	i := starts.next(v, first)
	if i > last || i == v.Len && m.MinLen > 0 {
		// No match can start anywhere. That is true of most texts, which thus avoid zeroing the large sets below.
		return -1
	}
	var sets [3][MaxSteps / 64]uint64
	words := min(int(m.NumSteps+63)/64, len(sets[0]))
	// now has the steps still to take at offset i, seen has the steps already
	// taken there, and next has the steps to take after the rune at i.
	now, next, seen := stepSet(sets[0][:words]), stepSet(sets[1][:words]), stepSet(sets[2][:words])

	for before := v.runeBefore(i); ; {
		r, size := v.runeAt(i)
		mayStart := i <= last && (!m.WholeWord || !m.contains(&m.Word, before))
		if mayStart {
			now.add(uint16(m.Start))
		}
		alive := false // whether some path has consumed r
		// droppedPaths is set once an old match has ended at i. Only an empty match
		// can end at i after that, and it is ignored so that this loop ends.
		droppedPaths := false
		for id, ok := now.take(); ok; id, ok = now.take() {
			if !seen.add(id) {
				continue
			}
			// id is below MaxSteps. The remainder only lets the compiler omit the bounds check.
			switch step := &m.Steps[id%MaxSteps]; step.Op {
			case Accept:
				if m.WholeWord && m.contains(&m.Word, r) || droppedPaths {
					continue
				}
				if i > seam || seam == 0 {
					return i
				}
				// This match was reported with an earlier piece. Drop all paths, so
				// that the match is not reported again for having grown longer.
				clear(now)
				clear(next)
				clear(seen)
				droppedPaths = true
				if mayStart {
					now.add(uint16(m.Start))
				}
			case Fork:
				now.add(step.Next)
				now.add(step.Arg)
			case Assert:
				holding := conditions(before, r)
				if i == seam {
					holding |= beginText | beginLine
				}
				if step.Arg&^holding == 0 {
					now.add(step.Next)
				}
			case Consume:
				if m.contains(&step.Class, r) {
					next.add(step.Next)
					alive = true
				}
			}
		}
		if size == 0 {
			return -1
		}
		clear(seen)
		now, next = next, now
		before = r
		i += size
		if !alive {
			i = starts.next(v, i)
			if i > last {
				return -1
			}
			before = v.runeBefore(i)
		}
	}
}

// contains reports whether the class c has the rune r.
func (m *Matcher) contains(c *Class, r rune) bool {
	if r < 0x80 {
		return r != noRune && c.ASCII[r/64]&(1<<(r%64)) != 0
	}
	for lo, hi := c.From, c.To; lo < hi; {
		mid := lo + (hi-lo)/2
		// mid is below MaxRanges. The remainder only lets the compiler omit the bounds check.
		switch span := m.Ranges[mid%MaxRanges]; {
		case r < span.Lo:
			hi = mid
		case r > span.Hi:
			lo = mid + 1
		default:
			return true
		}
	}
	return false
}

// conditions returns the conditions that hold at the position between two runes.
func conditions(before, after rune) uint16 {
	var c uint16 = noWordBoundary
	if isASCIIWordRune(before) != isASCIIWordRune(after) {
		c = wordBoundary
	}
	switch before {
	case noRune:
		c |= beginText | beginLine
	case '\n':
		c |= beginLine
	}
	switch after {
	case noRune:
		c |= endText | endLine
	case '\n':
		c |= endLine
	}
	return c
}

// isASCIIWordRune reports whether r is a word character in the ASCII sense of \b. The option WholeWord
// has a wider notion of a word, [Matcher.Word], which includes the letters, marks and digits of all of Unicode.
func isASCIIWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

// A stepSet is a set of indexes of steps, with a bit for each.
type stepSet []uint64

// add adds id to s, and reports whether it was missing.
func (s stepSet) add(id uint16) bool {
	word, bit := int(id/64), uint64(1)<<(id%64)
	if word >= len(s) || s[word]&bit != 0 {
		return false
	}
	s[word] |= bit
	return true
}

// take removes and returns the least member of s, if there is one.
func (s stepSet) take() (id uint16, ok bool) {
	// The agent cannot import math/bits. The 64 powers of two have distinct
	// remainders when divided by 67, and this table maps each remainder to its exponent.
	const exponent = "\x00\x00\x01\x27\x02\x0f\x28\x17\x03\x0c\x10\x3b\x29\x13\x18\x36\x04\x00\x0d\x0a\x11\x3e\x3c" +
		"\x1c\x2a\x1e\x14\x33\x19\x2c\x37\x2f\x05\x20\x00\x26\x0e\x16\x0b\x3a\x12\x35\x3f\x09\x3d\x1b" +
		"\x1d\x32\x2b\x2e\x1f\x25\x15\x39\x34\x08\x1a\x31\x2d\x24\x38\x07\x30\x23\x06\x22\x21"
	for i, word := range s {
		if word != 0 {
			s[i] &= word - 1
			return uint16(i*64) + uint16(exponent[(word&-word)%67]), true
		}
	}
	return 0, false
}

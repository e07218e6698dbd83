package agent

// An Op says what a [Step] does.
type Op uint8

// The kinds of step.
const (
	Fail    Op = iota
	Accept     // the match is complete
	Fork       // go to both Next and Arg
	Assert     // go to Next if the position has all the conditions in Arg
	Consume    // go to Next over a rune of Class
)

// A Step is a state of a nondeterministic automaton. A deterministic one would
// scan faster, but is exponentially large for a pattern such as "a.{0,40}b".
type Step struct {
	Op        Op
	Next, Arg uint16
	Class     Class
}

// A Class is a set of runes.
type Class struct {
	ASCII    [2]uint64 // a bit for each rune below 128
	From, To uint32    // the others, as sorted Matcher.Ranges[From:To]
}

// A Range holds the runes from Lo to Hi, inclusive.
type Range struct{ Lo, Hi rune }

// The conditions of a position, with the values of regexp/syntax's EmptyOp.
const (
	beginLine = 1 << iota
	endLine
	beginText
	endText
	wordBoundary
	noWordBoundary
)

// run follows all of the automaton's paths through v at once that start between the offsets
// first and last. It passes over the matches that end by seam, where a text of its own begins.
func (m *Matcher) run(v *value, c *Shortcuts, first, last, seam int) int {
	// Most values end here, before the sets below are cleared.
	starts := skipper{Matcher: m, last: last, row: -1}
	if c != nil && len(v.rest) == 0 && last == v.len {
		starts.shortcuts = c
	}
	i := starts.next(v, first)
	if i > last || i == v.len && m.MinLen > 0 {
		return -1
	}
	var sets [3][MaxSteps / 64]uint64
	words := min(int(m.NumSteps+63)/64, len(sets[0]))
	now, next, seen := stepSet(sets[0][:words]), stepSet(sets[1][:words]), stepSet(sets[2][:words])

	for before := v.runeBefore(i); ; {
		r, size := v.runeAt(i)
		mayStart := i <= last && (!m.WholeWord || !m.contains(&m.Word, before))
		if mayStart {
			now.add(uint16(m.Start))
		}
		alive, restarted := false, false
		for id, ok := now.take(); ok; id, ok = now.take() {
			if !seen.add(id) {
				continue
			}
			switch step := &m.Steps[id%MaxSteps]; step.Op {
			case Accept:
				if m.WholeWord && m.contains(&m.Word, r) || restarted {
					continue
				} else if i > seam || seam == 0 {
					return i
				}
				// It has been reported, and must not match again by growing.
				clear(now)
				clear(next)
				clear(seen)
				if restarted = true; mayStart {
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
		now, next, before = next, now, r
		if i += size; !alive {
			if i = starts.next(v, i); i > last {
				return -1
			}
			before = v.runeBefore(i)
		}
	}
}

func (m *Matcher) contains(c *Class, r rune) bool {
	if r < 0x80 {
		return r != noRune && c.ASCII[r/64]&(1<<(r%64)) != 0
	}
	for lo, hi := c.From, c.To; lo < hi; {
		mid := lo + (hi-lo)/2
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

// conditions describes the position between two runes.
func conditions(before, after rune) uint16 {
	var c uint16 = noWordBoundary
	if isWordByte(before) != isWordByte(after) {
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

func isWordByte(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

// A stepSet has a bit for each step.
type stepSet []uint64

// add adds id, and says whether it is new.
func (s stepSet) add(id uint16) bool {
	word, bit := int(id/64), uint64(1)<<(id%64)
	if word >= len(s) || s[word]&bit != 0 {
		return false
	}
	s[word] |= bit
	return true
}

// take removes and returns the least member.
func (s stepSet) take() (id uint16, ok bool) {
	// Powers of two have distinct remainders by 67. Package bits is out of reach.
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

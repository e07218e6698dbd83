package agent

// Findings are what a stage has found in a part of memory. They hold for any text there,
// because only near its ends does a text differ from the memory around it: in what ^, $
// and \b mean, and in the runes that it cuts in two.
type findings struct {
	clear   extent  // nothing lies in it, except perhaps near its ends
	witness uintptr // where the last thing that was found ends
}

// search returns where something ends that a stage finds in s, or -1. It relies on what is
// known already, and so takes a time that does not grow with the length of s.
func (f *findings) search(s string, by stage) int {
	if end := f.recheck(s, by); end >= 0 {
		return end
	}
	text := extentOf(s)
	// What is still unknown starts before head, or from resume on.
	head, resume := 0, 0
	if from, to := max(f.clear.from, text.from), min(f.clear.to, text.to); from+2*runeLen < to {
		head, resume = int(from-text.from)+runeLen, by.earliest(s, int(to-text.from)-runeLen)
	}
	end := -1
	if resume <= head {
		resume, f.clear = 0, extent{text.from, text.from}
	} else {
		end = by.find(s, 0, head)
	}
	if end < 0 {
		f.clear.from = min(f.clear.from, text.from)
		if end = by.find(s, resume, len(s)); end < 0 {
			f.clear.to = max(f.clear.to, text.to)
		} else {
			f.clear.to = text.from + uintptr(max(0, end-1))
		}
	}
	if end >= 0 {
		f.witness = text.from + uintptr(end)
	}
	return end
}

// revise keeps f true after a write. It can read only s, so it forgets what it knew of the memory around s.
func (f *findings) revise(s string, written extent, by stage) {
	if !written.overlaps(f.clear) {
		return
	}
	text := extentOf(s)
	f.clear = f.clear.intersect(text)
	if !written.overlaps(f.clear) {
		return
	}
	// A byte also decides what \b means beside it, and how the rune around it is decoded.
	written = written.intersect(f.clear)
	start, stop := max(0, int(written.from-text.from)-runeLen), min(len(s), int(written.to-text.from)+runeLen)
	if end := by.find(s, by.earliest(s, start), stop); end >= 0 {
		f.clear.to, f.witness = written.from, text.from+uintptr(end)
	}
}

// recheck looks in s where the last thing was found.
func (f *findings) recheck(s string, by stage) int {
	if at := f.witness - address(s); at-1 < uintptr(len(s)) && by.verifiable(s, int(at)) {
		return by.find(s, by.earliest(s, int(at)), int(at))
	}
	return -1
}

// A stage is a way to search. The first is quicker, and mostly settles it.
type stage bool

const sifting, matching stage = false, true

// find returns where something ends that starts between the offsets first and last, or -1.
func (by stage) find(s string, first, last int) int {
	if by == matching {
		return state.Matcher.findBetween(s, &state.Shortcuts, first, last)
	}
	sieve := &state.Shortcuts.Sieve
	if end := sieve.findInLong(s[first:min(len(s), last+int(sieve.Width))]); end >= 0 {
		return first + end
	}
	return -1
}

// earliest returns an offset before which nothing starts that reaches as far as end.
func (by stage) earliest(s string, end int) int {
	if by == sifting {
		return max(0, end-int(state.Shortcuts.Sieve.Width))
	}
	return state.Shortcuts.earliest(s, end, end)
}

// earliest is that of the stage, but looks back no further than limit for a pattern with no bound.
func (c *Shortcuts) earliest(s string, end, limit int) int {
	start := max(0, end-int(c.Longest))
	for c.Longest == 0 && start > max(0, end-limit) && c.Inside[s[start-1]] {
		start--
	}
	for back := 0; back < runeLen && back <= start && start < len(s); back++ {
		if continues := s[start-back]>>6 == 0b10; !continues {
			return start - back
		}
	}
	return start
}

// maxRecheck is how far back a match with no bound on its length is looked at again.
const maxRecheck = 256

// verifiable reports whether what ends at an offset is short enough to look at again.
func (by stage) verifiable(s string, end int) bool {
	c := &state.Shortcuts
	return by == sifting || c.Longest != 0 || end-c.earliest(s, end, maxRecheck) < maxRecheck
}

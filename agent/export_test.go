package agent

// Arm starts a search, as a debugger would.
func Arm(m *Matcher, c *Shortcuts, reach int) {
	state.Search, state.Matcher, state.Shortcuts, state.Reach = state.Search+1, *m, *c, uint64(reach)
}

// Completes adds a piece to a stream, and reports whether a match ends in it.
func Completes(s Stream, piece string) bool {
	return completion(s.advance(Writes, piece, make([]byte, maxTail)), piece) >= 0
}

// Completion returns where a match ends that a piece completes, or -1.
var Completion = completion

// Judge returns where a match in s ends, or less than zero, as a probe finds that.
func Judge(from Source, parts ...string) int {
	v := join(parts)
	return judge(&v, from, 0)
}

// Sifts reports whether a probe passes over s for one of its quick reasons.
func Sifts(s string) bool {
	c := &state.Shortcuts
	return c.Sieve.misses(s) || c.Sieve.find(s) < 0 || c.lacksRare(s)
}

// SiftsByte reports whether a hook passes over a byte.
func SiftsByte(c byte) bool { return !state.Shortcuts.mayEndWith(c) }

// Remembers reports whether a read of s would find its memo to hold.
func Remembers(s string) bool {
	m := *slot(memoKey(address(s), level(len(s))))
	return m.seal == m.hash() && m.holds(s, HeldBytes, epochOf(s))
}

// Sight is what a match anywhere does.
var Sight = sight

// Collect is what the garbage collector does before it frees anything.
func Collect() { *collections()++ }

// LongText is the length from which a text has a memo.
const LongText = longText

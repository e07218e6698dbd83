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

// Collect is what the garbage collector does before it frees anything.
func Collect() { *collections() += 2 }

// Waste gives each class of calls a record of so many bytes compared in vain.
func Waste(bytes uint64) {
	for class := range wasted {
		wasted[class] = bytes
	}
}

// MinWasted is the record from which a class can be excused.
const MinWasted = minWasted

// Probe returns where a match in s ends, or less than zero, by way of its token too.
func Probe(from Source, s string) int {
	if from < Entering && hasToken(s, from) {
		return noRow
	}
	return Judge(from, s)
}

package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file tells the memos of the writes whose addresses are unknown.
//
// Code out of scope does not report its writes, and can reach a buffer in many ways: through an
// argument, a pointer that it has kept, a goroutine of its own, or a system call. So a probe notes
// each return from such code, and the next read of a long text compares the text with its checksums.
//
// Those comparisons would make a loop quadratic that reads the rest of a long input and calls
// fmt.Fprintln at each turn. So the comparison is skipped, for one text, once there is much
// evidence that the call leaves that text alone. See [callHistory.maySkip].
// The manual calls such a call "excused".

// CallClasses is the number of call classes. The rewriter puts each call that may write
// into one class, and the matcher keeps its evidence for each class, not for each call.
const CallClasses = 64

// A classSet is a set of call classes, with a bit for each.
type classSet uint64

var (
	// Generation grows each time that a memo reads LastCall. Until it does, a further call of the
	// same class has nothing new to say. So a probe calls [RecordCall] only if the class's
	// entry in LastCall differs from Generation, and otherwise costs one comparison.
	Generation uint64
	// LastCall holds, for each class, the generation in which a call of that class last ran.
	LastCall [CallClasses]uint64
	// WastedBytes holds, for each class, how many bytes have been compared after its calls and found unchanged.
	WastedBytes [CallClasses]uint64

	// changes grows with each write or call that is noted. While it stays the same, no cached result needs revising.
	changes uint64
)

// NoteCall notes that a call of some class has run, which may have written to any bytes.
func NoteCall(class uint8) {
	if LastCall[class%CallClasses] != Generation {
		RecordCall(class)
	}
}

// RecordCall is the slow path of [NoteCall]. It has an empty result for the same reason as [LogWrite].
//
//go:noinline
func RecordCall(class uint8) struct{} {
	last := &LastCall[class%CallClasses]
	for old := *last; !rt.CompareAndSwap(last, old, max(old, rt.AtomicLoad(&Generation))); {
		old = *last
	}
	rt.AtomicAdd(&changes, 1)
	return struct{}{}
}

// A callHistory is what a memo knows of the calls that may have written to its memory.
type callHistory struct {
	changes    uint64   // the value of the variable changes when takeNewCalls last ran
	generation uint64   // the first generation that takeNewCalls has not seen
	harmless   classSet // the classes that have run during the streak
	streak     int      // how many comparisons in a row have found no change
	skipped    int      // how many comparisons have been skipped since the last one that was made
}

// takeNewCalls returns the classes that have run since it was last called on h.
func (h *callHistory) takeNewCalls() (ran classSet) {
	since := h.generation
	h.changes = rt.AtomicLoad(&changes)
	h.generation = rt.AtomicAdd(&Generation, 1)
	for class, last := range &LastCall {
		if last >= since {
			ran |= 1 << class
		}
	}
	return ran
}

// The evidence that is needed to skip a comparison. docs/long-values.md states these numbers.
const (
	// MinWastedBytes is the least [WastedBytes] of each class that has run.
	MinWastedBytes = 1 << 30
	// minStreak is the least number of comparisons of the text in a row that have found no change.
	minStreak = 32
	// bytesPerSkip limits the skips in a row to one for each so many bytes of the text.
	bytesPerSkip = 256
)

// maySkip reports whether a text of some length need not be compared after calls of the classes in ran.
func (h *callHistory) maySkip(ran classSet, length int) bool {
	if h.streak < minStreak || ran&^h.harmless != 0 || h.skipped*bytesPerSkip >= length {
		return false
	}
	for class := 0; ran != 0; class, ran = class+1, ran>>1 {
		if ran&1 != 0 && WastedBytes[class] < MinWastedBytes {
			return false
		}
	}
	return true
}

// applyCalls scans the parts of s again that code out of scope has changed since m was last used.
// It reports whether m has to be stored again.
func (m *memo) applyCalls(q *CompiledQuery, s string, from Source) bool {
	h := &m.calls
	if h.changes == changes {
		return false
	}
	ran := h.takeNewCalls()
	// A reader that hands out an earlier part of its buffer has most likely filled that buffer again.
	rewound := from == ExternalResult && rt.Address(s) < m.lastText.from
	switch {
	case ran == 0:
	case !rewound && h.maySkip(ran, len(s)):
		h.skipped++
	default:
		h.addEvidence(ran, m.compare(q, s), len(s))
	}
	return true
}

// addEvidence records the result of comparing a text of some length after calls of the classes in ran.
func (h *callHistory) addEvidence(ran classSet, result comparison, length int) {
	h.skipped = 0
	switch result {
	case changed:
		h.streak, h.harmless = 0, 0
		// A string that shares the memory may have entered the no-match cache since the call.
		rt.AtomicAdd(&changes, 1)
	case unchanged:
		h.streak++
		h.harmless |= ran
		for class := range WastedBytes {
			if ran>>class&1 != 0 && WastedBytes[class] < MinWastedBytes {
				WastedBytes[class] += uint64(length)
			}
		}
	}
}

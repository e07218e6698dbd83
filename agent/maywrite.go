package agent

// Code out of scope tells the agent nothing of its writes, and can reach a buffer in many ways:
// through an argument, a pointer that it has kept, a goroutine of its own, or a system call. So the
// rewriter adds a call of MayHaveWritten wherever control comes back from such code, and the next read
// of a long value compares the value with its checksums.
//
// Those comparisons would make a loop quadratic that reads the rest of a long input and calls
// fmt.Fprintln at each turn. A call is therefore excused, for one value, once there is much
// evidence that it leaves the value alone. See [callHistory.excuses].

// CallClasses is the number of classes among which the rewriter deals out the calls that may write.
const CallClasses = 64

// A classSet has a bit for each class.
type classSet uint64

// MayHaveWritten notes that code of some class has run, which may have written to any bytes.
func MayHaveWritten(class uint8) int {
	free[0] = noteCall(class)
	return 0
}

// Returned is like [MayHaveWritten]. It stands around a call, and returns the call's result.
func Returned[T any](class uint8, result T) T {
	MayHaveWritten(class)
	return result
}

var (
	// generation grows each time that a memo looks at lastCall. Until it does, a further
	// call of the same class has nothing new to say, and costs only a comparison.
	generation uint64
	// lastCall holds the generation in which each class has last run.
	lastCall [CallClasses]uint64
	// wasted holds, for each class, how many bytes have been compared and found unchanged.
	wasted [CallClasses]uint64

	// changes grows with each write or call that is noted. While it stays the same, no memo has news.
	changes uint64
)

func noteCall(class uint8) nothing {
	if lastCall[class%CallClasses] != generation {
		free[0] = advanceClass(class)
	}
	return nothing{}
}

//go:noinline
func advanceClass(class uint8) nothing {
	last := &lastCall[class%CallClasses]
	for old := *last; !swap(last, old, max(old, add(&generation, 0))); {
		old = *last
	}
	add(&changes, 1)
	return nothing{}
}

// A callHistory is what a memo knows of the calls that may have written to its memory.
type callHistory struct {
	changes    uint64   // the value of that variable at the last look
	generation uint64   // the first that has not been looked at
	harmless   classSet // the classes that have run during the streak
	streak     int      // how many comparisons in a row have found no change
	excused    int      // how many comparisons have been left out since the last
}

// take returns the classes that have run since it was last called.
func (h *callHistory) take() (ran classSet) {
	since := h.generation
	h.changes = add(&changes, 0)
	h.generation = add(&generation, 1)
	for class, last := range &lastCall {
		if last >= since {
			ran |= 1 << class
		}
	}
	return ran
}

// The evidence on which a call is excused. docs/long-values.md states these numbers.
const (
	minWasted = 1 << 30 // bytes compared in vain after calls of its class, since the process began
	minStreak = 32      // comparisons of this value in a row that have found no change
	// Even then the value is compared again after one read for each so many of its bytes.
	bytesPerExcuse = 256
)

// excuses reports whether a value of some length need not be compared after calls of some classes.
func (h *callHistory) excuses(ran classSet, length int) bool {
	if h.streak < minStreak || ran&^h.harmless != 0 || h.excused*bytesPerExcuse >= length {
		return false
	}
	for class := 0; ran != 0; class, ran = class+1, ran>>1 {
		if ran&1 != 0 && wasted[class] < minWasted {
			return false
		}
	}
	return true
}

// applyCalls scans the parts of s again that code out of scope has changed since m was last used.
// It reports whether m has to be stored again.
func (m *memo) applyCalls(s string, from Source) bool {
	h := &m.calls
	if h.changes == changes {
		return false
	}
	ran := h.take()
	// A reader that hands out an earlier part of its buffer has most likely filled that buffer again.
	rewound := from == Entering && address(s) < m.last.from
	switch {
	case ran == 0:
	case !rewound && h.excuses(ran, len(s)):
		h.excused++
	default:
		h.record(ran, m.compare(s), len(s))
	}
	return true
}

// record adds the result of a comparison to the evidence.
func (h *callHistory) record(ran classSet, result comparison, length int) {
	h.excused = 0
	switch result {
	case changed:
		h.streak, h.harmless = 0, 0
		add(&changes, 1) // a string that shares the memory may have got a token since the call
	case unchanged:
		h.streak++
		h.harmless |= ran
		for class := range wasted {
			if ran>>class&1 != 0 && wasted[class] < minWasted {
				wasted[class] += uint64(length)
			}
		}
	}
}

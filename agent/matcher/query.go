package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// A CompiledQuery is all that is needed to search for one query. It holds no pointers.
//
// A debugger may replace it while a goroutine is stopped at any instruction of a scan.
// The scan's result is then meaningless, but the scan must still end and stay in bounds.
type CompiledQuery struct {
	Matcher Matcher
	// Reach is how many bytes of a match can lie before the piece of a stream that completes the match.
	Reach     uint64
	Shortcuts Shortcuts
}

// A Source says how a text has come to its site, and so how long a cached result for the text is valid.
type Source uint8

// The sources of a text. The caches depend on their order.
const (
	ExistingString Source = iota // a string that the program already had, and that cannot change
	ExistingBytes                // bytes that the program already had, or a string that shares their memory
	ExternalResult               // the result of a function out of scope, which may just have written to it
	FreshCopy                    // a new copy or concatenation, for which nothing is cached
)

// NoWindow takes the place of the end of a match if even the prefilter has found nothing.
// It says more than -1, because no substring of such a text can match either.
const NoWindow = -2

// FindInValue returns the offset at which a match in v ends, or else -1 or [NoWindow].
// If seam is not zero, the bytes before that offset have been searched already, and the match must end past it.
// The numbers search and stamp decide which cached results are still valid; see epochOf and noMatchKey.
func (q *CompiledQuery) FindInValue(v *Value, from Source, seam int, search, stamp uint64) int {
	if q.Shortcuts.Enabled && seam == 0 {
		if len(v.rest) == 0 && from != FreshCopy && v.Len >= LongText {
			return q.findWithMemo(v.First, from, search, stamp)
		}
		if !q.passes(v) {
			return NoWindow
		}
	}
	return q.Matcher.findPast(v, &q.Shortcuts, seam, int(q.Reach))
}

// isShown reports whether the shortcuts of a match as shown take the place of the prefilters.
func (q *CompiledQuery) isShown() bool { return q.Shortcuts.AsShown }

// passes reports whether some substring of v may match.
func (q *CompiledQuery) passes(v *Value) bool {
	if q.isShown() {
		return q.Matcher.findShown(v, shownSearch{last: v.Len, ignoreWords: true}, true) >= 0
	}
	return q.Shortcuts.Prefilter.passesValue(v)
}

// RulesOut reports whether the shortcuts show that no substring of s can match.
// The search has the given number. It is meant for a text that is too short to have a memo.
func (q *CompiledQuery) RulesOut(s string, search uint64) bool {
	switch {
	case !q.isShown():
		return q.Shortcuts.Prefilter.Find(s) < 0
	case len(s) < VectorLen:
		return q.rulesOutShown(s)
	}
	// A program reads most texts many times, and a checksum takes far less time than a scan.
	key := uint64(rt.Checksum(*rt.Hide(&s))) ^ search
	slot := &ruledOut[key>>32%uint64(len(ruledOut))]
	if *slot == key {
		return true // Storing the key again would take the memory out of the other processors' caches.
	}
	if !q.rulesOutShown(s) {
		return false
	}
	*slot = key
	return true
}

func (q *CompiledQuery) rulesOutShown(s string) bool {
	return q.Matcher.Shown.nextAnchor(s, 0) == len(s) || !q.passes(&Value{First: *rt.Hide(&s), Len: len(s)})
}

// ruledOut is a cache of the checksums of texts that cannot match as shown, each mixed with the number of its search.
var ruledOut [1 << 12]uint64

// MayComplete reports whether a match may end in piece, when piece follows the text before.
func (q *CompiledQuery) MayComplete(before, piece string) bool {
	if !q.isShown() {
		return q.Shortcuts.EndPrefilter.PassesPiece(before, piece)
	}
	if len(before)+len(piece) < int(q.Matcher.MinLen) || q.Matcher.Shown.Last.QuicklyLacks(piece) {
		return false
	}
	return q.mayCompleteShown(*rt.Hide(&before), *rt.Hide(&piece))
}

func (q *CompiledQuery) mayCompleteShown(before, piece string) bool {
	if before == "" {
		return !q.rulesOutShown(piece) // the anchor is rarer than the last letter
	}
	at := q.Matcher.Shown.nextEnd(before, piece)
	if at == len(piece) {
		return false
	}
	v := joinTwo(before, &piece)
	return q.Matcher.mayEndBetween(&v, len(before)+at, v.Len)
}

// FindCompleted looks for a match that ends in piece, and that may start in the text before it.
// It returns the offset in before+piece at which the match ends, or -1.
func (q *CompiledQuery) FindCompleted(before, piece string) int {
	c, reach := &q.Shortcuts, int(q.Reach)
	switch {
	case q.isShown() && before != "" && len(piece) > len(before):
		// The anchor is rarer than the last letter, so the search itself is the quicker way into a long piece.
	case !q.MayComplete(before, piece):
		return -1
	case !c.Prefilter.PassesPiece(before, piece) && c.Prefilter.Find(before[max(0, len(before)-reach):]) < 0:
		return -1
	}
	v := joinTwo(before, &piece)
	return q.Matcher.findPast(&v, c, len(before), reach)
}

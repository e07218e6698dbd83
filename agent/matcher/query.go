package matcher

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

// passes reports whether some substring of v may match.
func (q *CompiledQuery) passes(v *Value) bool {
	if q.isShown() {
		return q.Matcher.findShown(v, shownSearch{last: v.Len, ignoreWords: true}, true) >= 0
	}
	return q.Shortcuts.Prefilter.passesValue(v)
}

// isShown reports whether the shortcuts of a match as shown take the place of the prefilters.
func (q *CompiledQuery) isShown() bool { return q.Shortcuts.AsShown }

// RulesOut reports whether the shortcuts show that no substring of s can match. It needs no memo.
func (q *CompiledQuery) RulesOut(s string) bool {
	if !q.isShown() {
		return q.Shortcuts.Prefilter.Find(s) < 0
	}
	return q.Matcher.Shown.AtAnchor.Index(s) < 0 || !q.passes(&Value{First: s, Len: len(s)})
}

// MayComplete reports whether a match may end in piece, when piece follows the text before.
func (q *CompiledQuery) MayComplete(before, piece string) bool {
	s := &q.Matcher.Shown
	switch {
	case !q.isShown():
		return q.Shortcuts.EndPrefilter.PassesPiece(before, piece)
	case len(before)+len(piece) < int(q.Matcher.MinLen):
		return false
	case before == "":
		return !q.RulesOut(piece)
	}
	at := s.Last.Index(piece)
	if at < 0 {
		return false
	}
	v := joinTwo(before, &piece)
	return s.mayEndBetween(&v, len(before)+at, v.Len)
}

// FindCompleted looks for a match that ends in piece, and that may start in the text before it.
// It returns the offset in before+piece at which the match ends, or -1.
func (q *CompiledQuery) FindCompleted(before, piece string) int {
	c, reach := &q.Shortcuts, int(q.Reach)
	// The anchor is rarer than the last letter, so it is the quicker way into a long piece.
	longPiece := q.isShown() && len(piece) > len(before)
	if !longPiece && !q.MayComplete(before, piece) {
		return -1
	}
	if !c.Prefilter.PassesPiece(before, piece) && c.Prefilter.Find(before[max(0, len(before)-reach):]) < 0 {
		return -1
	}
	v := joinTwo(before, &piece)
	return q.Matcher.findPast(&v, c, len(before), reach)
}

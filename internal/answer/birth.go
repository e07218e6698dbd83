package answer

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// Births says, at each stop of a program, where the error with the stop's text was born. A search
// may stop thousands of times, so unlike [Behind] it reads each entry only once, and keeps only a few kinds.
type Births struct {
	tail    recordfile.Tail
	entries []entry // the oldest first
}

// NewBirths returns the Births for the record at a path.
func NewBirths(path string) *Births { return &Births{tail: recordfile.Tail{Path: path}} }

// At returns the birth of the error whose text a stop is on. It returns nil if the text
// is not that of an error, or if the evidence is thin. The table is that of the paused program.
func (b *Births) At(stop *Stop, table *site.Table) (*Answer, error) {
	added, err := b.tail.Next(isBirthEvidence)
	if err != nil {
		return nil, err
	}
	stop.Sequence = b.tail.Sequence
	b.entries = append(b.entries, added...)
	// The first entries tell which errors are sentinels.
	const keepFirst, keepLast = 4096, 8192
	if len(b.entries) > keepFirst+2*keepLast {
		b.entries = slices.Delete(b.entries, keepFirst, len(b.entries)-keepLast)
	}

	making := errorBeingMade(table, stop)
	if making == nil && !b.mayKnow(stop) {
		return nil, nil
	}
	r, err := b.tail.Record(b.entries)
	if err != nil {
		return nil, err
	}
	ix, h := indexAtStop(r, stop)
	if h == nil {
		return nil, nil
	}
	s := ix.newScene(h)
	s.divide(s.collectClaims())
	var src source
	if birth := s.soundBirth(); birth != nil {
		src = s.birthSource(birth)
	} else if making != nil {
		src = s.sourceOfMaking(making)
	}
	if src.File == "" || src.outside {
		return nil, nil
	}
	a := s.describe(nil)
	a.Place, a.Kind, a.Reason, a.Stack, a.Pause = src.Place, src.kind, src.reason, src.stack, s.finishPause(src.pause)
	a.Time, a.Goroutine = time.Unix(0, src.entry.Time), src.entry.Goroutine
	a.Pieces = []Piece{{Text: a.Value[a.Start:a.End], Place: a.Place, Kind: a.Kind}}
	return &a, nil
}

// isBirthEvidence reports whether an entry is needed to find a birth, or the trigger of its pause.
func isBirthEvidence(e *entry) bool {
	switch e.Kind {
	case record.Error, record.ErrorText, record.Panic, record.Process, record.Accepted:
		return true
	case record.Call:
		return rt.Backend(e.ID) == rt.Web
	case record.FileRead:
		return isUserInput(e.Name)
	}
	return false
}

// mayKnow is a quick test that most stops fail. It reports whether a stop is in
// an Error method, or whether a recent error has the longest word of either half of the stop's text.
func (b *Births) mayKnow(stop *Stop) bool {
	if slices.ContainsFunc(stop.Stack, func(f match.Frame) bool { return strings.HasSuffix(f.Function, ".Error") }) {
		return true
	}
	text := stop.Match.Exact()[stop.Match.Start:stop.Match.End]
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return false
	}
	byLength := func(a, b string) int { return len(a) - len(b) }
	first, second := slices.MaxFunc(words[:(len(words)+1)/2], byLength), slices.MaxFunc(words[len(words)/2:], byLength)
	const recent = 1024
	return slices.ContainsFunc(b.entries[max(0, len(b.entries)-recent):], func(e entry) bool {
		isFailure := e.Kind == record.Error || e.Kind == record.ErrorText || e.Kind == record.Panic
		return isFailure && (strings.Contains(e.Text, first) || strings.Contains(e.Text, second))
	})
}

// soundBirth returns the birth of the error that has most of the target, if the evidence for it is sound.
func (s *scene) soundBirth() (birth *entry) {
	if birth := s.birthByMethod(s.moment); birth != nil {
		return birth
	}
	weights := make(map[*entry]float64)
	inErrors := 0.0
	for i, c := range s.errors {
		if c == nil || !s.isSoundError(c) {
			continue
		}
		inErrors += s.weights[i]
		weights[c.entry] += s.weights[i]
		if weights[c.entry] > weights[birth] {
			birth = c.entry
		}
	}
	// The rest may be what a log line or a page puts around the error.
	const minShare = 0.4
	if inErrors < minShare*s.weight(s.from, s.to) {
		return nil
	}
	return birth
}

// isSoundError reports whether the claim of an error is more than a coincidence of words. The claim's strength is the
// recency of its evidence, which is at most a third for another goroutine.
func (s *scene) isSoundError(c *claim) bool {
	const justBefore, sameGoroutine, longEnough = 0.5, 0.35, 16
	if c.order.tier == fieldTier { // nobody is known to have asked the error for its text
		return c.strength > justBefore
	}
	isWhole := c.order.tier == wholeTier
	isLong := s.text.Letters(c.from, c.to) >= longEnough
	return c.strength > justBefore && (isWhole || isLong) || isWhole && (isLong || c.strength > sameGoroutine && c.text.IsPhrase(c.at, c.end()))
}

// errorBeingMade returns the error site that is making an error with the text of a stop, or nil.
// The record cannot have that error yet.
func errorBeingMade(table *site.Table, stop *Stop) *site.Site {
	m := stop.Match
	matched := site.Site{File: m.File, Line: m.Line, Column: m.Column, EndLine: m.EndLine, EndColumn: m.EndColumn}
	inConstructor := m.Via != "" && slices.ContainsFunc(stop.Stack, func(f match.Frame) bool { return isConstructor(f.Function + "(") })
	for _, p := range table.Packages() {
		if filepath.Dir(m.File) != p.Dir {
			continue
		}
		for i := range p.Errors {
			at := &p.Errors[i]
			if at.Contains(&matched) && (inConstructor || isConstructor(at.Expr) || !isCall(at) && strings.Contains(at.Expr, "{")) {
				return at
			}
		}
	}
	return nil
}

// isConstructor reports whether the source of a call starts with a function that always makes a new error.
func isConstructor(call string) bool {
	function, _, _ := strings.Cut(call, "(")
	return function == "errors.New" || strings.HasSuffix(function, ".Errorf")
}

// sourceOfMaking returns the line of an error that is being made at the scene's stop.
func (s *scene) sourceOfMaking(where *site.Site) source {
	src := s.atSite(s.stop, where)
	src.stack, _ = s.callerStack(s.stop)
	src.kind, src.reason = Error, "is making the error"
	src.pause = pauseAtLine(where.File, where.Line, s.stop)
	src.pause.Failing, src.pause.Trigger = true, Pending
	if isInitialiser(src.stack) {
		src.kind, src.reason = Sentinel, "declares the error, which is born wherever it is returned"
		src.pause.Text = s.wordsIn(s.stop.Text) // another package may have an error of the same name
	}
	return src
}

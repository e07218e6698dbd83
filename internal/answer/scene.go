package answer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A scene is a hit with its surroundings: the text around it, and the moment at which it was shown.
//
// The part of the text that was asked for is the target. Only the target gets sources. The rest is evidence,
// because a constant that also covers the words around a short target is more surely its source.
type scene struct {
	*index
	hit *hit

	text     *shown.Text
	rawStart int // the offset of text.Raw in the hit's passage
	from, to int // the target, in text.Folded
	grams    *gramSet

	moment *entry // the entry that has completed the target; nil if the hit is in a file or a constant
	// callers has the function of each line that was on the stack when a part of the target was written or made.
	callers map[site.Position]string

	owners []*claim // for each byte of the target, the claim that has won it, or nil
	rivals []*claim // claims that have lost to one that is hardly stronger
	errors []*claim // for each byte of the target, the innermost error whose text it is in, or nil
	// holders has the claims of the values in scope that hold a part of the target, the best first.
	holders []*claim

	mask mask // see [scene.secretMask]
}

// contextLen is how many folded bytes a scene has on each side of its target.
const contextLen = 160

func (ix *index) newScene(h *hit) *scene {
	s := &scene{index: ix, hit: h, callers: make(map[site.Position]string)}
	// The sources are folded in the view Escaped, and so the scene has to be.
	s.rawStart = h.text.Offset(max(0, h.from-contextLen))
	rawEnd := h.text.Offset(h.to + contextLen)
	start, end := h.rawBounds()
	for _, view := range []shown.View{max(h.text.View, shown.Escaped), h.text.View} {
		s.text = shown.Fold(h.passage.raw[s.rawStart:rawEnd], view)
		s.from, s.to = s.text.Position(start-s.rawStart), s.text.Position(end-s.rawStart)
		if s.from < s.to { // or else the target is all backslashes
			break
		}
	}
	length := min(maxGramLen, s.to-s.from)
	s.grams = newGramSet(s.text.Folded, length, func(start int) bool { return start+length > s.from && start < s.to })
	s.owners = make([]*claim, s.to-s.from)
	s.errors = make([]*claim, s.to-s.from)

	const maxStacks = 64
	entries := h.entries()
	for _, e := range entries[max(0, len(entries)-maxStacks):] {
		s.addCallers(e)
		s.moment = e
	}
	return s
}

func (s *scene) addCallers(e *entry) { maps.Copy(s.callers, s.callersOf(e)) }

// callersOf returns the function of each line on the stack of an entry.
func (ix *index) callersOf(e *entry) map[site.Position]string {
	callers := make(map[site.Position]string)
	for _, frame := range ix.Stack(e) {
		callers[site.Position{File: frame.File, Line: frame.Line}] = frame.Function
	}
	return callers
}

// divide gives each byte of the target to a claim. The sources of words go first, the strongest first. What is left
// goes to the errors, and then to the values that hold it. Of each, the shortest is nearest to where the text was made.
func (s *scene) divide(claims []*claim) {
	slices.SortStableFunc(claims, func(a, b *claim) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(b.strength, a.strength))
	})
	for _, c := range claims {
		switch {
		case c.role == errorRole:
			s.markError(c)
		case c.role == holderRole:
			s.take(c, c.from, c.to)
			if c.entry.Kind == record.Value || c.entry.Kind == record.TemplateAction {
				s.holders = append(s.holders, c)
			}
		case c.format != nil:
			for _, literal := range s.formatLiterals(c) {
				s.take(c, literal.from, literal.to)
			}
		default:
			s.contest(c)
		}
	}
}

// take gives c the bytes of the target between two positions that have no owner yet.
func (s *scene) take(c *claim, from, to int) {
	for i := max(from, s.from); i < min(to, s.to); i++ {
		if s.owners[i-s.from] == nil {
			s.owners[i-s.from] = c
		}
	}
}

// contest is like take, but leaves out a claim that has lost most of its words. The rest of it then agrees by chance.
func (s *scene) contest(c *claim) {
	const enoughLeft = 12 // letters, however many are lost
	var free, lost float64
	var winner *claim
	for i := max(c.from, s.from); i < min(c.to, s.to); i++ {
		if owner := s.owners[i-s.from]; owner == nil {
			free += s.weight(i)
		} else {
			lost += s.weight(i)
			winner = owner
		}
	}
	const maxRivals, rivalStrength = 16, 0.4
	switch {
	case free > lost || free >= enoughLeft:
		s.take(c, c.from, c.to)
	case winner != nil && c.strength >= rivalStrength*winner.strength && len(s.rivals) < maxRivals:
		c.lostTo = winner
		s.rivals = append(s.rivals, c)
	}
}

// markError notes that the bytes of c are in the text of an error, if the birth of that error is known.
func (s *scene) markError(c *claim) {
	from, to := max(c.from, s.from)-s.from, min(c.to, s.to)-s.from
	if !slices.Contains(s.errors[from:to], nil) {
		return
	}
	if c.entry = s.birthOf(c.entry); c.entry == nil {
		return
	}
	for i := from; i < to; i++ {
		s.errors[i] = cmp.Or(s.errors[i], c)
	}
	s.take(c, c.from, c.to)
}

// weight says how much the folded byte i counts towards the words of the text.
func (s *scene) weight(i int) float64 {
	if !s.text.StartsCharacter(i) {
		return 0
	}
	return [...]float64{shown.Punctuation: 0.1, shown.Digit: 0.3, shown.Letter: 1, shown.Ideograph: 3}[s.text.ClassAt(i)]
}

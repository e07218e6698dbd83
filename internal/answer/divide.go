package answer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// divide gives each byte of the target to a claim. The sources of words go first, the strongest
// first. What is left goes to the errors whose text it is in, and then to the values that hold it.
func (s *scene) divide(claims []*claim) {
	s.weakenStoredCopies(claims)
	s.weakenUnplacedTemplates(claims)
	slices.SortStableFunc(claims, func(a, b *claim) int { return cmp.Or(a.order.compare(b.order), cmp.Compare(b.strength, a.strength)) })
	withRole := func(r role) []*claim {
		return slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return c.role != r })
	}
	for _, c := range withRole(errorRole) {
		s.markError(c)
	}
	for _, c := range withRole(sourceRole) {
		switch {
		case c.format != nil:
			for _, literal := range s.formatLiterals(c) {
				s.take(c, literal.from, literal.to)
			}
		case s.fitsError(c):
			s.takeIfMostlyFree(c)
		}
	}
	s.dropStrayWords(withRole(holderRole))
	for i, c := range s.errors {
		s.owners[i] = cmp.Or(s.owners[i], c)
	}
	for _, c := range withRole(holderRole) {
		if s.isStray(c) {
			continue
		}
		s.take(c, c.from, c.to)
		if c.entry.Kind == record.Value || c.entry.Kind == record.TemplateAction {
			s.holders = append(s.holders, c)
		}
	}
}

// weakenStoredCopies lets the program's own wording win over an input that mostly consists of it. The
// program has then stored the text in its database, or sent it to another process, and has got it back.
func (s *scene) weakenStoredCopies(claims []*claim) {
	isInput := func(c *claim) bool {
		return c.role == sourceRole && c.constant == nil && c.entry != nil && isInputKind(c.entry.Kind)
	}
	wordedSince := slices.Repeat([]uint64{math.MaxUint64}, s.to-s.from) // as a sequence number
	for _, c := range claims {
		if c.role != holderRole && !isInput(c) && c.edges() == delimiter && c.text.IsPhrase(c.at, c.end()) {
			var since uint64
			if c.format != nil { // the claim spans the arguments too, and a format that prints an input has not worded it
				since = c.entry.Sequence
			}
			for i := max(c.from, s.from); i < min(c.to, s.to); i++ {
				wordedSince[i-s.from] = min(wordedSince[i-s.from], since)
			}
		}
	}
	for _, c := range claims {
		if !isInput(c) {
			continue
		}
		covered := 0.0
		for i := max(c.from, s.from); i < min(c.to, s.to); i++ {
			if wordedSince[i-s.from] < c.entry.Sequence {
				covered += s.weight(i, i+1)
			}
		}
		if covered > 0.6*s.weight(c.from, c.to) {
			c.strength = 1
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

// takeIfMostlyFree is like take, but leaves out a claim that has lost most of its words. The rest of it then agrees by chance.
func (s *scene) takeIfMostlyFree(c *claim) {
	const enoughLeft = 12 // letters, however many are lost
	var free, lost float64
	var winner *claim
	for i := max(c.from, s.from); i < min(c.to, s.to); i++ {
		if owner := s.owners[i-s.from]; owner == nil {
			free += s.weight(i, i+1)
		} else {
			lost += s.weight(i, i+1)
			winner = owner
		}
	}
	const maxRunnersUp, closeStrength = 16, 0.4
	switch {
	case free > lost || free >= enoughLeft:
		s.take(c, c.from, c.to)
	case winner != nil && c.strength >= closeStrength*winner.strength && len(s.runnersUp) < maxRunnersUp:
		c.lostTo = winner
		s.runnersUp = append(s.runnersUp, c)
	}
}

// markError notes that the bytes of c are in the text of an error, if the birth
// of that error is known. It replaces the claim's entry with that birth.
func (s *scene) markError(c *claim) {
	from, to := max(c.from, s.from)-s.from, min(c.to, s.to)-s.from
	if !slices.Contains(s.errors[from:to], nil) {
		return
	}
	c.entry = s.earliestBirth(c.entry, c.passage)
	if c.entry == nil {
		return
	}
	for i := from; i < to; i++ {
		s.errors[i] = cmp.Or(s.errors[i], c)
	}
}

// fitsError reports whether a source's claim can be right, given the error whose text it lies in, if any.
// An error's words are common words, which many constants have too. So a single word must be one of the error's fields.
func (s *scene) fitsError(c *claim) bool {
	inError := s.errors[max(c.from, s.from)-s.from]
	if inError == nil || c.to > inError.to || c.onStack || c.isOwnNode() {
		return true
	}
	if c.constant == nil && c.passage.file == nil && c.entry.Kind == record.Formatted {
		return true
	}
	if c.edges() < separator {
		return false
	}
	if birth := inError.entry; c.text.IsPhrase(c.at, c.end()) || strings.HasPrefix(birth.Name, "*fmt.") || birth.Name == plainError {
		return true
	}
	return strings.Contains(shown.Fold(inError.entry.Text, s.text.View).Folded, s.text.Folded[c.from:c.to])
}

// dropStrayWords takes back the stray claims. A claim stays if the program has just had its words as a value of their own.
func (s *scene) dropStrayWords(holders []*claim) {
	wasValue := func(c *claim) bool {
		return slices.ContainsFunc(holders, func(h *claim) bool {
			return h.from == c.from && h.to == c.to && h.len() == len(h.text.Folded) && s.isCloselyTied(h)
		})
	}
	for dropped := true; dropped; {
		dropped = false
		for _, c := range slices.Compact(slices.Clone(s.owners)) {
			if c == nil || !s.isStray(c) || wasValue(c) {
				continue
			}
			dropped = true
			for i, owner := range s.owners {
				if owner == c {
					s.owners[i] = nil
				}
			}
		}
	}
}

// isStray reports whether a claim is to a word or two of a phrase or a name whose other words have no source.
// The phrase is then a library's or an input's, and the claim's passage has those words by chance.
func (s *scene) isStray(c *claim) bool {
	const maxLetters = 11
	if s.isCloselyTied(c) || c.text.IsPhrase(c.at, c.end()) && s.text.Letters(c.from, c.to) > maxLetters {
		return false
	}
	goesOn := func(edge, direction int) bool {
		inside, outside := edge-max(direction, 0), edge+min(direction, 0)
		joined := s.text.Gap(edge) == shown.Space
		if s.from <= outside && outside < s.to && s.text.Folded[outside] == '_' {
			joined = true
			outside += direction
		}
		return joined && s.from <= outside && outside < s.to && s.owners[outside-s.from] == nil &&
			s.text.ClassAt(inside) == shown.Letter && s.text.ClassAt(outside) == shown.Letter
	}
	return goesOn(c.from, -1) || goesOn(c.to, +1)
}

// isCloselyTied reports whether more than its words ties a claim to the scene.
func (s *scene) isCloselyTied(c *claim) bool {
	const justBefore = 0.6 // the recency of about forty entries before, on the same goroutine
	return c.onStack || c.keyed || c.format != nil || c.isOwnNode() || s.moment == nil ||
		c.entry != nil && c.passage.file == nil && s.recency(c.entry) > justBefore
}

// holderOf returns the best value in scope that holds the bytes between two positions, or nil.
func (s *scene) holderOf(from, to int) *claim {
	for _, c := range s.holders {
		if c.from <= from && to <= c.to {
			return c
		}
	}
	return nil
}

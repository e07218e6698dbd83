package answer

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/agent/record"
)

// This file has the claims of the values that the program has made or taken in.

// appendValueClaims appends the claim that follows from an overlap with a value, if there is one.
func (s *scene) appendValueClaims(o overlap, claims []*claim) []*claim {
	kind := o.passage.entries[0].Kind
	// A value that is cut or broken up on its way out still holds a long part of the text.
	const longPart = 20
	isWhole := s.isWhole(&o)
	holds := isWhole || o.len() >= longPart
	hasParts := isInputKind(kind) || slices.Contains([]record.Kind{record.TemplateText, record.Error, record.Panic, record.Call}, kind)
	if !holds && !hasParts || !s.trimToWords(&o) {
		return claims
	}
	c := claim{overlap: o, entry: latestBefore(o.passage.entries, s.moment)}
	recency := s.recency(c.entry)
	length := len(o.text.Folded)

	switch {
	case kind == record.TemplateText:
		c.strength = s.strength(&o, templateTrust+recency)
	case isInputKind(kind):
		c.strength = s.strength(&o, inputTrust+recency/2)
	case kind == record.ErrorText && isWhole:
		c.role, c.order, c.strength = errorRole, order{tier: wholeTier, length: length}, recency
	case kind == record.ErrorText:
		c.role, c.order, c.strength = errorRole, order{tier: partTier, length: length}, recency
	case kind == record.Error || kind == record.Panic:
		// One word may be an error's field and also be shown for another reason. A phrase is the error's message.
		if o.edges() == delimiter && o.text.IsPhrase(o.at, o.end()) {
			c.role, c.order, c.strength = errorRole, order{tier: fieldTier, length: length}, recency
		}
	case (holds || o.edges() == delimiter) && s.isEvidence(&o, recency):
		c.entry = s.earliestCopy(c.entry, o.passage)
		c.role, c.order, c.strength = holderRole, holderOrder(kind, length, isWhole, recency), recency
	}
	if c.strength == 0 {
		return claims
	}
	return append(claims, new(c))
}

// An order ranks the claims of errors, and the claims of holders. The fields are compared in turn, and the least comes first.
type order struct {
	tier   int
	length int // of the claim's passage; the shortest is the nearest to where the words were made
	detail int
}

// The tiers of an order.
const (
	wholeTier = iota // all of the passage is in the text
	fieldTier        // a string of an error is, which may belong to an error that it wraps
	partTier         // only a part of the passage is
)

func (o order) compare(other order) int {
	return cmp.Or(cmp.Compare(o.tier, other.tier), cmp.Compare(o.length, other.length), cmp.Compare(o.detail, other.detail))
}

// holderKinds lists the kinds of holder by how much they say of where a text was made.
var holderKinds = []record.Kind{record.Call, record.Value, record.Formatted, record.TemplateAction, record.SentHeader, record.Buffered}

func holderOrder(kind record.Kind, length int, isWhole bool, recency float64) order {
	o := order{tier: partTier, length: length, detail: slices.Index(holderKinds, kind)}
	if isWhole {
		o.tier = wholeTier
	}
	if recency < 0.3 { // it belongs to another request, or to long ago
		o.detail += len(holderKinds)
	}
	return o
}

// isInputKind reports whether entries of a kind have texts from outside the program, other than from files.
func isInputKind(kind record.Kind) bool {
	return slices.Contains([]record.Kind{
		record.Environment, record.Process, record.Row, record.Request, record.ReceivedHeader, record.Received,
	}, kind)
}

// isEvidence reports whether an overlap with a value is too long, or too recent, to be a coincidence.
func (s *scene) isEvidence(o *overlap, recency float64) bool {
	switch {
	case !o.text.SameCase(o.at, s.text, o.from, o.len()):
		return o.len() >= 4
	case o.len() == 1:
		return false
	case o.len() < 4:
		return recency > 0.5
	}
	return true
}

// earliestCopy goes back from an entry over the entries with the same text that its
// goroutine has made just before at other sites. Those later sites have only passed the text on.
func (s *scene) earliestCopy(e *entry, p *passage) *entry {
	const maxDelay = 100e6 // nanoseconds
	earliest := e
	for _, other := range slices.Backward(before(p.entries, e)) {
		if e.Time-other.Time > maxDelay || other != e && other.ID == e.ID {
			break
		}
		if other.SameGoroutine(e) {
			earliest = other
		}
	}
	return earliest
}

// addCallersOfHolders adds the stacks of the latest values that hold much of the target. A text
// that waits in a buffer or a channel is written with a stack that has nothing to do with it.
func (s *scene) addCallersOfHolders(claims []*claim) {
	const maxHolders = 4
	var holders []*entry
	for _, c := range claims {
		if c.role != sourceRole && c.entry.Kind != record.Error && 2*(min(c.to, s.to)-max(c.from, s.from)) >= s.to-s.from {
			holders = append(holders, c.entry)
		}
	}
	slices.SortFunc(holders, func(a, b *entry) int { return cmp.Compare(b.Sequence, a.Sequence) })
	for _, e := range holders[:min(len(holders), maxHolders)] {
		s.addCallers(e)
	}
}

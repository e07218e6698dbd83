package answer

import (
	"math"
	"slices"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// A claim says that a part of a scene's text has come from a passage.
type claim struct {
	overlap
	role role
	// strength is greater than zero. For a source, it is the square of the claim's length times its trust. So a
	// longer claim mostly wins, and trust decides among claims to the same words. For the other roles it is the
	// recency, which decides among claims of the same order.
	strength float64
	order    order // zero for a source

	entry    *entry    // the entry that is the evidence; nil for a constant or a file that the record does not show in use
	constant *constant // set if a constant has the words
	format   *passage  // set if the claim is only to the literal parts of a format, whose output the passage is
	onStack  bool      // the constant is in a call that has led to the text
	keyed    bool      // the words are in a file, under a key that the program has just used

	lostTo *claim // for a runner-up
}

// isOwnNode reports whether c is of the node of a template that is known to have written these very bytes.
func (c *claim) isOwnNode() bool { return c.passage.isStream() }

// A role says what a claim's passage is to the text.
type role int

const (
	sourceRole role = iota // the words were chosen there, or have entered the program there
	errorRole              // it is the text of an error
	holderRole             // it is a value that holds the words, wherever they have come from
)

// The trust in a claim, by its evidence. If the evidence is an evaluation or an input, its [scene.recency] adds to that.
const (
	onStackTrust    = 3   // a constant in a call that has led to the text
	templateTrust   = 2   // a template's node that has run
	fileTrust       = 1.6 // a file that was read
	fileWordTrust   = 1.1 // one word of such a file, which has many
	evaluatedTrust  = 1.1 // a constant that was evaluated
	inputTrust      = 0.9 // an argument, a variable, a row or a request
	unobservedTrust = 0.8 // a constant or an embedded file whose use the record cannot show
	libraryTrust    = 0.5 // a format that is not in scope
	outputTrust     = 0.3 // a file that the program has also written to
)

// collectClaims returns the claims of everything that the program had at the scene's moment.
func (s *scene) collectClaims() []*claim {
	collect := func(passages []*passage, claimsOf func(overlap, []*claim) []*claim) []*claim {
		return inParallel(passages, func(p *passage, claims []*claim) []*claim {
			if len(p.entries) > 0 && p.entries[0].Sequence > s.moment.Sequence {
				return claims
			}
			for _, t := range p.texts(min(s.text.View, shown.Escaped), s.text.View) {
				s.eachOverlap(p, t, func(o overlap) { claims = claimsOf(o, claims) })
			}
			return claims
		})
	}
	if s.stopIsConstant {
		return collect(s.constants, s.appendConstantClaims)
	}
	claims := collect(s.values, s.appendValueClaims)
	s.addCallersOfHolders(claims)
	claims = s.resolveFormats(claims)
	files := collect(s.files, s.appendFileClaim)
	s.weighByKey(files)
	constants := collect(s.constants, s.appendConstantClaims)
	s.favourWholeLines(constants)
	return slices.Concat(s.templateClaims(), claims, constants, files)
}

// recency returns a number from 0 to 1, which is the greater the more directly an entry has come before the moment.
func (s *scene) recency(e *entry) float64 {
	r := 1 / (1 + math.Log2(1+float64(s.moment.Sequence-e.Sequence))/8)
	if !e.SameGoroutine(s.moment) {
		return r / 3
	}
	return r
}

// strength returns the strength of a source's claim, or zero if the overlap is no evidence.
func (s *scene) strength(o *overlap, trust float64) float64 {
	letters := o.text.Letters(o.at, o.end())
	isAll := o.len() == len(o.text.Folded)
	switch {
	case isAll && trust >= templateTrust && letters > 0:
	case letters < 3 && o.len() < 4, letters == 0 && !isAll && o.len() < 6:
		return 0
	}
	switch o.edges() {
	case delimiter:
	case separator:
		trust *= 0.6
	default:
		// Two texts may well share a word or two. But a long text may have been cut short to fit.
		if letters < 14 {
			return 0
		}
		trust *= 0.35
	}
	if !o.text.SameCase(o.at, s.text, o.from, o.len()) {
		// A program changes the case of a whole label, and not of a word that merely stands in a longer text.
		if !o.text.IsPhrase(o.at, o.end()) && min(s.text.Gap(o.from), s.text.Gap(o.to)) == shown.NoGap && trust < onStackTrust {
			return 0
		}
		trust *= 0.3
	}
	// The quotes around a word agree by chance more often than not.
	first, last := o.words()
	length := float64(letters) + 0.3*float64(max(0, last-first-letters)) + 0.05*float64(o.len()-(last-first))
	return length * length * trust
}

// ownClaims returns the claims for a hit in a file or a constant, which is its own source.
func (s *scene) ownClaims() (claims []*claim) {
	h := s.hit
	o := overlap{from: s.from, to: s.to, passage: h.passage, text: h.text, at: h.from}
	o.to = min(o.to, o.from+len(h.text.Folded)-o.at)
	if h.passage.file != nil {
		return []*claim{{overlap: o, strength: 1, entry: h.passage.file.read}}
	}
	for _, k := range h.passage.constants {
		c := &claim{overlap: o, constant: k, strength: 1}
		if n := len(k.evaluations); n > 0 {
			c.entry = k.evaluations[n-1]
			c.strength = 1.2 + float64(c.entry.Sequence)/float64(s.Entries[len(s.Entries)-1].Sequence+1)
		}
		claims = append(claims, c)
	}
	return claims
}

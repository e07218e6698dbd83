package answer

import (
	"maps"
	"sync"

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
	// The constants are few, so there is time to look for shorter overlaps with them, such as a unit in a format.
	grams, shortGrams *gramSet
	weights           []float64 // see [scene.weigh]

	moment *entry // the entry that has completed the target; nil if the hit is in a file or a constant
	// callers has the function of each line that was on the stack when a part of the target was written or made.
	callers map[site.Position]string

	owners    []*claim // for each byte of the target, the claim that has won it, or nil
	runnersUp []*claim // claims that have lost to one that is hardly stronger
	errors    []*claim // for each byte of the target, the innermost error whose text it is in, or nil
	// holders has the claims of the values in scope that hold a part of the target, the best first.
	holders []*claim

	maskedText *maskedText // see [scene.masked]

	decodedArrivals func() []arrival // see [scene.listDecodedArrivals]
	crossings       []*crossing      // of its stretches
	depth           int              // how many hops lie between this scene and the text that was asked for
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
	s.grams, s.shortGrams = s.targetGrams(maxGramLen), s.targetGrams(maxGramLen-1)
	s.weights = s.weigh()
	s.owners = make([]*claim, s.to-s.from)
	s.errors = make([]*claim, s.to-s.from)
	s.decodedArrivals = sync.OnceValue(s.listDecodedArrivals)

	const maxStacks = 64
	entries := h.entries()
	for _, e := range entries[max(0, len(entries)-maxStacks):] {
		s.addCallers(e)
		s.moment = e
	}
	return s
}

// targetGrams returns the grams that reach into the target.
func (s *scene) targetGrams(length int) *gramSet {
	length = min(length, s.to-s.from)
	return newGramSet(s.text.Folded, length, func(start int) bool { return start+length > s.from && start < s.to })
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

// weigh returns how much each byte of the target counts towards the words of the text.
func (s *scene) weigh() []float64 {
	const punctuation, digit, maxNumber = 0.1, 0.3, 3
	weights := make([]float64, s.to-s.from)
	for _, w := range splitWords(s.text, s.from, s.to) {
		weight := max(float64(w.letters), punctuation)
		if w.isNumber {
			weight = min(digit*float64(len(w.text)), maxNumber)
		}
		for i := max(w.from, s.from); i < min(w.to, s.to); i++ {
			weights[i-s.from] = weight / float64(len(w.text))
		}
	}
	return weights
}

// weight returns how much the bytes of the target between two positions count.
func (s *scene) weight(from, to int) (sum float64) {
	for i := max(from, s.from); i < min(to, s.to); i++ {
		sum += s.weights[i-s.from]
	}
	return sum
}

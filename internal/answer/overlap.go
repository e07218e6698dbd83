package answer

import (
	"strings"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// A gram is a few consecutive bytes of a folded text, as a number.
type gram uint32

// maxGramLen is the length of a gram, unless the text that is looked for is shorter.
const maxGramLen = 4

// A gramSet finds the grams of one text in other texts.
type gramSet struct {
	length    int
	mask      gram
	filter    [1 << 16]bool // by hash; it rules out most grams more quickly than the map
	positions map[gram][]int
}

// newGramSet returns the set of the grams of a text that start at the offsets that include accepts.
func newGramSet(text string, length int, include func(start int) bool) *gramSet {
	const maxPositions = 8 // a gram of a row of dashes would otherwise take quadratic time
	s := &gramSet{length: length, mask: 1<<(8*length) - 1, positions: make(map[gram][]int)}
	var g gram
	for i := range len(text) {
		g = (g<<8 | gram(text[i])) & s.mask
		if start := i + 1 - length; start >= 0 && include(start) && len(s.positions[g]) < maxPositions {
			s.filter[g.hash()] = true
			s.positions[g] = append(s.positions[g], start)
		}
	}
	return s
}

func (g gram) hash() uint16 { return uint16(g * 0x9e3779b1 >> 16) }

// scan calls found for each gram of a text that is in s, with its offset there and its offsets in the set's own text.
// found returns how many of the following offsets to pass over.
func (s *gramSet) scan(text string, found func(at int, positions []int) (skip int)) {
	var g gram
	next := s.length - 1
	for i := range len(text) {
		g = (g<<8 | gram(text[i])) & s.mask
		if !s.filter[g.hash()] || i < next {
			continue
		}
		if positions := s.positions[g]; positions != nil {
			next = i + 1 + found(i+1-s.length, positions)
		}
	}
}

// An overlap is a run of bytes that a scene's text has in common with another passage.
type overlap struct {
	from, to int // in the scene's text
	passage  *passage
	text     *shown.Text // the view of the passage
	at       int         // where the run starts in text
}

func (o *overlap) len() int { return o.to - o.from }

// end returns where the run ends in the other passage's text.
func (o *overlap) end() int { return o.at + o.len() }

// eachOverlap calls found for each longest run that one view of a passage has in common with the
// scene's text, if it reaches into the target. A run that is shorter than a gram must be all of the passage.
func (s *scene) eachOverlap(p *passage, t *shown.Text, found func(overlap)) {
	ours, theirs := s.text.Folded, t.Folded
	grams := s.grams
	if p.constants != nil {
		grams = s.shortGrams
	}
	if 0 < len(theirs) && len(theirs) < grams.length {
		for from := s.from; ; from++ {
			i := strings.Index(ours[from:s.to], theirs)
			if i < 0 {
				return
			}
			from += i
			found(overlap{from: from, to: from + len(theirs), passage: p, text: t})
		}
	}
	grams.scan(theirs, func(at int, positions []int) (skip int) {
		for _, from := range positions {
			o := overlap{from: from, to: from, passage: p, text: t, at: at}
			for o.to < len(ours) && o.end() < len(theirs) && ours[o.to] == theirs[o.end()] {
				o.to++
			}
			// The grams within this run would only find it again.
			skip = max(skip, o.len()-grams.length)
			for o.from > 0 && o.at > 0 && ours[o.from-1] == theirs[o.at-1] {
				o.from--
				o.at--
			}
			found(o)
		}
		return skip
	})
}

// isWhole reports whether all of the other passage lies in the scene's text, as far as that text goes.
func (s *scene) isWhole(o *overlap) bool {
	return (o.at == 0 || o.from == 0) && (o.end() == len(o.text.Folded) || o.to == len(s.text.Folded))
}

// trimToWords cuts the parts of words off the ends of o, since those agree by chance.
// It reports whether anything in the target is left.
func (s *scene) trimToWords(o *overlap) bool {
	for o.from < o.to && !s.text.IsBoundary(o.from) {
		o.from++
		o.at++
	}
	for o.from < o.to && !s.text.IsBoundary(o.to) {
		o.to--
	}
	return o.from < o.to && o.from < s.to && o.to > s.from
}

// An edge says what stands beside the words of an overlap in the other passage.
type edge int

const (
	midWord   edge = iota // more of the same word
	midPhrase             // a space, and more words
	separator             // a comma or the like, which may or may not end a value
	delimiter             // the end of the passage or of a line, a quote, a tag or a placeholder
)

// words returns the bounds of o in the other passage, without the punctuation at its ends.
func (o *overlap) words() (first, last int) {
	first, last = o.at, o.end()
	for first < last && o.text.ClassAt(first) == shown.Punctuation {
		first++
	}
	for first < last && o.text.ClassAt(last-1) == shown.Punctuation {
		last--
	}
	return first, last
}

// edges returns the weaker of the two edges of o.
func (o *overlap) edges() edge {
	t := o.text
	first, last := o.words()
	if first == last {
		return midWord
	}
	left := edgeAt(t, first, -1)
	if endsWithVerb(t.Folded[:first]) {
		left = delimiter
	}
	return min(left, edgeAt(t, last, +1))
}

// edgeAt looks from a position of t in a direction, as far as the next word.
func edgeAt(t *shown.Text, position, direction int) (e edge) {
	for ; ; position += direction {
		switch t.Gap(position) {
		case shown.LineEnd, shown.Break, shown.Style:
			return delimiter
		case shown.Space:
			e = max(e, midPhrase)
		}
		next := position + min(direction, 0)
		switch c := t.Folded[next]; {
		case t.ClassAt(next) != shown.Punctuation:
			return e
		case strings.IndexByte("\"`<>{}[]%$=", c) >= 0:
			return delimiter
		case strings.IndexByte(",:;|()'", c) >= 0:
			e = separator
		default:
			e = max(e, midPhrase)
		}
	}
}

// endsWithVerb reports whether a folded text ends with a verb of package fmt, and perhaps some punctuation.
func endsWithVerb(text string) bool {
	text = strings.TrimRight(text[max(0, len(text)-16):], `"',.:;()-/`)
	if text == "" {
		return false
	}
	return strings.HasSuffix(strings.TrimRight(text[:len(text)-1], "-+#.*[]0123456789"), "%")
}

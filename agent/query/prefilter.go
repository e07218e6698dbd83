package query

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// A byteSet has a bit for each byte.
type byteSet [4]uint64

func (s *byteSet) add(lo, hi byte) {
	for c := int(lo); c <= int(hi); c++ {
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) has(c int) bool { return s[c/64]&(1<<(c%64)) != 0 }

// A window has the bytes that can stand at each distance before some point of a match.
type window []byteSet

func (r window) prefilter() matcher.Prefilter {
	prefilter := matcher.Prefilter{Width: uint32(len(r))}
	for distance, set := range r {
		var members []byte
		for c := range prefilter.Positions {
			if set.has(c) {
				prefilter.Positions[c] |= 1 << (len(r) - 1 - distance)
				members = append(members, byte(c))
			}
		}
		if len(members) == 1 && (prefilter.AnchorEnd == 0 || odds(members[0]) < odds(prefilter.Anchor)) {
			prefilter.AnchorEnd, prefilter.Anchor = uint8(len(r)-distance), members[0]
		}
	}
	return prefilter
}

func literalWindow(text string) window {
	r := make(window, min(len(text), matcher.MaxWidth))
	for distance := range r {
		c := text[len(text)-1-distance]
		r[distance].add(c, c)
	}
	return r
}

// maxRows bounds how many points of a pattern are tried.
const maxRows = 32

// patternWindows returns the window that rules out most texts soonest, and that at the end of a match.
// re must be simplified. For a whole word, the first end that a match could have may not be its last.
func patternWindows(re *syntax.Regexp, wholeWord bool) (best, ending window) {
	items := sequence(re)
	if ending = windowBefore(shortened(items)); wholeWord {
		ending = windowBefore(items)
	}
	ending, least := narrowed(ending)
	best = ending
	for end := len(items) - 1; end > max(0, len(items)-maxRows); end-- {
		if r, cost := narrowed(windowBefore(shortened(items[:end]))); cost < least {
			best, least = r, cost
		}
	}
	return best, ending
}

// sequence returns the parts of a pattern that follow one another, with a literal as single runes.
func sequence(re *syntax.Regexp) (items []*syntax.Regexp) {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			items = append(items, sequence(sub)...)
		}
	case syntax.OpLiteral:
		for i := range re.Rune {
			items = append(items, &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: re.Rune[i : i+1]})
		}
	default:
		items = append(items, re)
	}
	return items
}

// shortened leaves out the repetitions at the end that a match can do without.
func shortened(items []*syntax.Regexp) []*syntax.Regexp {
	if len(items) == 0 {
		return nil
	}
	switch rest, last := slices.Clip(items[:len(items)-1]), items[len(items)-1]; last.Op {
	case syntax.OpStar, syntax.OpQuest:
		return shortened(rest)
	case syntax.OpPlus:
		return shortened(append(rest, sequence(last.Sub[0])...))
	case syntax.OpAlternate:
		either := &syntax.Regexp{Op: syntax.OpAlternate}
		for _, sub := range last.Sub {
			either.Sub = append(either.Sub, &syntax.Regexp{Op: syntax.OpConcat, Sub: shortened(sequence(sub))})
		}
		return append(rest, either)
	}
	return items
}

// distances has a bit for each distance at which a part of a match can end. The highest stands for all beyond it.
type distances uint32

const beyond = distances(1) << matcher.MaxWidth

// A walker goes backwards through a pattern, and fills a window.
type walker struct {
	window [matcher.MaxWidth]byteSet
	done   map[visit]distances // without which nested loops would take exponential time
}

type visit struct {
	re       *syntax.Regexp
	distance int
}

func windowBefore(items []*syntax.Regexp) window {
	w := walker{done: make(map[visit]distances)}
	starts := w.back(&syntax.Regexp{Op: syntax.OpConcat, Sub: items}, 1)
	return w.window[:bits.TrailingZeros32(uint32(starts|beyond))]
}

// back returns the distances at which re can start, given those at which it ends.
func (w *walker) back(re *syntax.Regexp, ends distances) distances {
	starts := ends & beyond
	for distance := range matcher.MaxWidth {
		if ends>>distance&1 != 0 {
			from, ok := w.done[visit{re, distance}]
			if !ok {
				from = w.backFrom(re, distance)
				w.done[visit{re, distance}] = from
			}
			starts |= from
		}
	}
	return starts
}

func (w *walker) backFrom(re *syntax.Regexp, distance int) (starts distances) {
	end := distances(1) << distance
	switch re.Op {
	case syntax.OpLiteral:
		if len(re.Rune) != 1 {
			return w.back(&syntax.Regexp{Op: syntax.OpConcat, Sub: sequence(re)}, end)
		}
		return w.overRune(runePairs(syntax.Inst{Rune: re.Rune, Arg: uint32(re.Flags)}), distance)
	case syntax.OpCharClass:
		return w.overRune(re.Rune, distance)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return w.overRune([]rune{0, unicode.MaxRune}, distance)
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range slices.Backward(re.Sub) {
			end = w.back(sub, end)
		}
		return end
	case syntax.OpAlternate, syntax.OpQuest:
		for _, sub := range re.Sub {
			starts |= w.back(sub, end)
		}
	case syntax.OpStar, syntax.OpPlus:
		for more := w.back(re.Sub[0], end); more&^starts != 0; more = w.back(re.Sub[0], more) {
			starts |= more
		}
	}
	if re.Op != syntax.OpAlternate && re.Op != syntax.OpPlus { // it can be empty
		starts |= end
	}
	return starts
}

// overRune marks the bytes of the runes between some pairs of bounds.
func (w *walker) overRune(pairs []rune, distance int) (starts distances) {
	mark := func(size, i int, lo, hi byte) {
		if at := distance + size - 1 - i; at < len(w.window) {
			w.window[at].add(lo, hi)
		}
		starts |= 1 << min(distance+size, len(w.window))
	}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] <= utf8.RuneError && utf8.RuneError <= pair[1] { // as which any bad byte is read
			mark(1, 0, utf8.RuneSelf, 0xff)
		}
		for _, same := range sameSize {
			if lo, hi := max(pair[0], same[0]), min(pair[1], same[1]); lo <= hi {
				first, last := string(lo), string(hi)
				for i := range len(first) {
					if first[:i] == last[:i] {
						mark(len(first), i, first[i], last[i])
					} else {
						mark(len(first), i, 0x80, 0xbf)
					}
				}
			}
		}
	}
	return starts
}

// sameSize divides the valid runes into ranges whose encodings have one length.
var sameSize = [][2]rune{{0, 0x7f}, {0x80, 0x7ff}, {0x800, 0xd7ff}, {0xe000, 0xffff}, {0x10000, unicode.MaxRune}}

// narrowed returns the part of a window that is cheapest to look for, and what that costs for each byte of a text.
// A place that most bytes can have only slows a prefilter.
func narrowed(r window) (best window, least float64) {
	const verdict = 300 // what a text that passes costs, in reads of a byte
	var odds []float64
	least = verdict
	for _, set := range r {
		odds = append(odds, set.odds())
		// A read follows for each length of which what has been read can be a part of the window.
		reads, passes := 1.0, 1.0
		for n := 1; n <= len(odds); n++ {
			sum := 0.0
			for part := range len(odds) - n + 1 {
				passes = 1
				for _, p := range odds[part:][:n] {
					passes *= p
				}
				sum += passes
			}
			if n > 1 {
				reads += min(sum, 1)
			}
		}
		if cost := reads/max(1, float64(len(odds))-reads) + verdict*passes; cost < least {
			best, least = r[:len(odds)], cost
		}
	}
	return best, least
}

func (s *byteSet) odds() (p float64) {
	for c := range 256 {
		if s.has(c) {
			p += odds(byte(c))
		}
	}
	return min(p, 1)
}

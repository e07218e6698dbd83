package explain

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A shrinker makes an input simpler for as long as that is of interest.
type shrinker struct {
	*lab
	input    string
	which    func(inputs []string) []bool
	fruitful bool // the input has changed
}

// shrink returns a least input that fails and is wanted, and a seed: that again, with
// the same filler for each class of characters. If wanted is nil, each input is.
func (l *lab) shrink(input string, wanted func(string) bool) (smallest, seed string) {
	s := &shrinker{lab: l, input: input, which: func(inputs []string) []bool {
		verdicts := make([]bool, len(inputs))
		for i := range inputs {
			verdicts[i] = wanted == nil || wanted(inputs[i])
		}
		return l.among(inputs, verdicts)
	}}
	return s.shrink()
}

// among returns which of the chosen inputs fail.
func (l *lab) among(inputs []string, chosen []bool) []bool {
	var some []string
	for i, input := range inputs {
		if chosen[i] {
			some = append(some, input)
		}
	}
	verdicts := l.whichFail(some)
	for i := range chosen {
		if chosen[i] {
			chosen[i], verdicts = verdicts[0], verdicts[1:]
		}
	}
	return chosen
}

var token = lazy.Regexp(`(?s)[\pL\pN_]+|\s+|.`)

func lines(input string) []string      { return slices.Collect(strings.Lines(input)) }
func tokens(input string) []string     { return token().FindAllString(input, -1) }
func characters(input string) []string { return pattern.NewTextAlphabet(nil).Split(input) }

func (s *shrinker) shrink() (smallest, seed string) {
	s.reduce()
	smallest = s.input
	for s.fruitful = true; s.fruitful && !s.ended(); {
		s.fill()
		s.fruitful = false
		s.reduce()
	}
	if len(s.input) < len(smallest) {
		smallest = s.input
	}
	return smallest, s.input
}

// reduce is delta debugging, by lines, tokens, characters and bytes.
func (s *shrinker) reduce() {
	for before := -1; before != len(s.input) && !s.ended(); {
		before = len(s.input)
		s.remove(lines)
		s.remove(tokens)
		s.remove(characters)
		if before == len(s.input) && len(s.input) <= maxExplored {
			s.removeTogether(characters(s.input))
		}
		// To cut a rune in two makes another kind of input, which must not take the place of this one.
		if !utf8.ValidString(s.input) {
			s.remove((&pattern.Alphabet{Binary: true}).Split)
		}
	}
}

// first takes the first of some inputs that is of interest, and returns its index or -1.
func (s *shrinker) first(n int, input func(i int) string) int {
	for from := 0; from < n && !s.ended(); from += s.width {
		var batch []string
		for i := from; i < min(n, from+s.width); i++ {
			batch = append(batch, input(i))
		}
		if i := slices.Index(s.which(batch), true); i >= 0 {
			s.input, s.fruitful = batch[i], true
			return from + i
		}
	}
	return -1
}

func without(parts []string, from, to int) string {
	return strings.Join(parts[:from], "") + strings.Join(parts[min(to, len(parts)):], "")
}

// remove takes out ever smaller chunks.
func (s *shrinker) remove(split func(string) []string) {
	if s.ended() {
		return
	}
	parts := split(s.input)
	const patience = 100 // so many chunks that all have to stay are filler, which is quicker to shrink once it is uniform
	for size, vain := len(parts), 0; size > 0 && vain < patience && !s.ended(); size /= 2 {
		before := len(parts)
		for at := 0; at < len(parts) && !s.ended(); {
			var starts []int
			for from := at; from < len(parts) && len(starts) < 4*s.width; from, at = from+size, from+size {
				if from == 0 || !slices.Equal(parts[from-size:from], parts[from:min(from+size, len(parts))]) {
					starts = append(starts, from)
				}
			}
			if i := s.first(len(starts), func(i int) string { return without(parts, starts[i], starts[i]+size) }); i >= 0 {
				at = starts[i]
				parts = slices.Delete(parts, at, min(at+size, len(parts)))
				for at < len(parts) && s.first(1, func(int) string { return without(parts, at, at+size) }) == 0 {
					parts = slices.Delete(parts, at, min(at+size, len(parts)))
				}
			}
			vain += len(starts)
		}
		if len(parts) < before || len(parts) <= patience {
			vain = 0
		}
	}
}

// removeTogether takes out what can only go at once, such as a pair of brackets, or a field with its comma.
func (s *shrinker) removeTogether(parts []string) {
	var inputs []string
	for size := 2; size <= 8 && len(parts) <= 200; size++ {
		for from := 0; from+size <= len(parts); from++ {
			inputs = append(inputs, without(parts, from, from+size))
		}
	}
	for i, left := range parts[:min(len(parts), 200)] {
		for j := i + 2; j < min(len(parts), i+100); j++ {
			if slices.Contains([]string{"()", "[]", "{}", "<>", `""`, "''"}, left+parts[j]) {
				inputs = append(inputs, without(parts[:j], i, i+1)+without(parts, 0, j+1))
			}
		}
	}
	slices.SortStableFunc(inputs, func(a, b string) int { return len(b) - len(a) })
	inputs = slices.Compact(inputs)
	s.first(min(len(inputs), 3*s.batch()), func(i int) string { return inputs[i] })
}

// fillers go from the one that fewest classes have to the one that most do. So a place gets the same as all of its class.
var fillers = []string{"~", "x", "a", "0", "\xff", "é"}

// fill replaces each character with the first filler that will do.
func (s *shrinker) fill() {
	parts, settled := characters(s.input), make(map[string]bool)
	for _, filler := range slices.Concat(fillers, frequent(parts)) {
		if settled[filler] {
			continue
		}
		settled[filler] = true
		var open []int
		for i, part := range parts {
			if !settled[part] && (filler[0] < utf8.RuneSelf || part[0] >= utf8.RuneSelf) {
				open = append(open, i)
			}
		}
		s.replace(parts, open, filler)
	}
}

// frequent returns the characters that there are several of. Others of their class can become one of them.
func frequent(parts []string) (found []string) {
	counts := make(map[string]int)
	for _, part := range parts {
		if counts[part]++; counts[part] == 3 && len(found) < 4 {
			found = append(found, part)
		}
	}
	return found
}

// replace puts a filler in as many of some places as it can.
func (s *shrinker) replace(parts []string, places []int, filler string) {
	if len(places) == 0 || s.ended() {
		return
	}
	next := slices.Clone(parts)
	for _, i := range places {
		if next[i] = filler; len(filler) == 1 {
			next[i] = strings.Repeat(filler, len(parts[i])) // a length may count bytes
		}
	}
	if s.first(1, func(int) string { return strings.Join(next, "") }) == 0 {
		copy(parts, next)
	} else if len(places) > 1 {
		s.replace(parts, places[:len(places)/2], filler)
		s.replace(parts, places[len(places)/2:], filler)
	}
}

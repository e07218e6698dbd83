package explain

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A shrinker makes an input shorter and more uniform, for as long as the input stays interesting.
// As in delta debugging, the caller defines what is interesting; usually it is that the input fails.
type shrinker struct {
	oracle      *oracle                      // says when to stop, and how many inputs to try at once
	interesting func(inputs []string) []bool // reports for each input whether it is interesting
	input       string                       // the simplest interesting input so far
}

// shrink shrinks a failing input; see [shrinker.shrink].
func (o *oracle) shrink(input string) (smallest, seed string) {
	return o.shrinkWhile(input, o.whichFail)
}

// shrinkWhile shrinks an interesting input; see [shrinker.shrink].
func (o *oracle) shrinkWhile(input string, interesting func(inputs []string) []bool) (smallest, seed string) {
	s := &shrinker{oracle: o, interesting: interesting, input: input}
	return s.shrink()
}

// shrink returns two interesting inputs from which nothing more can be removed. The first is for the user, and
// keeps the original characters unless replacing them has led to a shorter input. In the second, fillers have
// replaced as many characters as possible. That turns a stretch of digits, say, into a repetition of "0", which
// can be generalised as one node.
func (s *shrinker) shrink() (smallest, seed string) {
	s.reduce()
	smallest = s.input
	for !s.oracle.stopped() {
		s.replaceWithFillers()
		length := len(s.input)
		s.reduce()
		if len(s.input) == length {
			break
		}
	}
	if len(s.input) < len(smallest) {
		smallest = s.input
	}
	return smallest, s.input
}

// wordSpaceOrCharacter matches a word, a stretch of white space, or any other single character.
var wordSpaceOrCharacter = lazy.Regexp(`(?s)[\pL\pN_]+|\s+|.`)

// These functions split an input into parts which, joined, give the input again.

func splitLines(input string) []string      { return slices.Collect(strings.Lines(input)) }
func splitWords(input string) []string      { return wordSpaceOrCharacter().FindAllString(input, -1) }
func splitCharacters(input string) []string { return pattern.NewTextAlphabet(nil).Split(input) }
func splitBytes(input string) []string      { return (&pattern.Alphabet{Binary: true}).Split(input) }

// joinWithout joins all parts except parts[from:to]. The index to may lie beyond the end.
func joinWithout(parts []string, from, to int) string {
	return strings.Join(parts[:from], "") + strings.Join(parts[min(to, len(parts)):], "")
}

// reduce removes lines, words, characters and bytes, until none can be removed.
func (s *shrinker) reduce() {
	for !s.oracle.stopped() {
		length := len(s.input)
		s.removeChunks(splitLines)
		s.removeChunks(splitWords)
		s.removeChunks(splitCharacters)
		if len(s.input) == length && length <= maxWorkingSize {
			s.removeRelatedCharacters()
		}
		// Valid UTF-8 must stay valid. An input with a rune cut in two may fail for another reason.
		if !utf8.ValidString(s.input) {
			s.removeChunks(splitBytes)
		}
		if len(s.input) == length {
			return
		}
	}
}

// acceptFirst makes the first interesting one of n candidates the current input, and returns its index.
// It returns -1 if no candidate is interesting. Candidates may be large, so they are made only when needed.
func (s *shrinker) acceptFirst(n int, candidate func(i int) string) int {
	for from := 0; from < n && !s.oracle.stopped(); from += s.oracle.parallel {
		var batch []string
		for i := from; i < min(n, from+s.oracle.parallel); i++ {
			batch = append(batch, candidate(i))
		}
		if i := slices.Index(s.interesting(batch), true); i >= 0 {
			s.input = batch[i]
			return from + i
		}
	}
	return -1
}

// accept makes a candidate the current input if it is interesting, and reports whether it is.
func (s *shrinker) accept(candidate string) bool {
	return s.acceptFirst(1, func(int) string { return candidate }) == 0
}

// removeChunks splits the input into parts, and removes chunks of parts, halving the size of a chunk each time.
func (s *shrinker) removeChunks(split func(string) []string) {
	// If this many chunks of a long input all have to stay, then its length is what matters. Such an input is
	// quicker to shrink once replaceWithFillers has made it uniform.
	const patience = 100
	if s.oracle.stopped() {
		return
	}
	parts := split(s.input)
	fruitless := 0
	for size := len(parts); size > 0 && fruitless < patience && !s.oracle.stopped(); size /= 2 {
		remaining, tried := s.removeChunksOfSize(parts, size)
		fruitless += tried
		if len(remaining) < len(parts) || len(remaining) <= patience {
			fruitless = 0
		}
		parts = remaining
	}
}

// removeChunksOfSize goes once through the parts of the input, and removes each chunk of size parts that can go.
// It returns the parts that remain, and about how many chunks it has tried. It overwrites parts.
func (s *shrinker) removeChunksOfSize(parts []string, size int) (remaining []string, tried int) {
	for at := 0; at < len(parts) && !s.oracle.stopped(); {
		var starts []int
		for ; at < len(parts) && len(starts) < 4*s.oracle.parallel; at += size {
			// Removing a chunk that equals the chunk before it would give the same input.
			if at == 0 || !slices.Equal(parts[at-size:at], parts[at:min(at+size, len(parts))]) {
				starts = append(starts, at)
			}
		}
		tried += len(starts)
		accepted := s.acceptFirst(len(starts), func(i int) string { return joinWithout(parts, starts[i], starts[i]+size) })
		if accepted < 0 {
			continue
		}
		// The chunks that follow a needless chunk are likely to be needless too.
		at = starts[accepted]
		parts = slices.Delete(parts, at, min(at+size, len(parts)))
		for at < len(parts) && s.accept(joinWithout(parts, at, at+size)) {
			parts = slices.Delete(parts, at, min(at+size, len(parts)))
		}
	}
	return parts, tried
}

// removeRelatedCharacters makes at most one removal of characters that can only go together: a short stretch,
// such as a field with its comma, or a pair of brackets or quotes.
func (s *shrinker) removeRelatedCharacters() {
	const (
		maxStretch      = 8   // the longest stretch to remove
		maxCharacters   = 200 // a longer input is searched only for pairs, and they must open within this many characters
		maxPairDistance = 100
	)
	pairs := []string{"()", "[]", "{}", "<>", `""`, "''"}
	parts := splitCharacters(s.input)
	var candidates []string
	for size := 2; size <= maxStretch && len(parts) <= maxCharacters; size++ {
		for from := 0; from+size <= len(parts); from++ {
			candidates = append(candidates, joinWithout(parts, from, from+size))
		}
	}
	for left := range min(len(parts), maxCharacters) {
		for right := left + 2; right < min(len(parts), left+maxPairDistance); right++ {
			if slices.Contains(pairs, parts[left]+parts[right]) {
				candidates = append(candidates, joinWithout(parts[:right], left, left+1)+strings.Join(parts[right+1:], ""))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return len(b) - len(a) }) // the smallest removals first
	candidates = slices.Compact(candidates)
	s.acceptFirst(min(len(candidates), 3*s.oracle.batchSize()), func(i int) string { return candidates[i] })
}

// fillers are the characters that stand in for others. The ASCII fillers are ordered by how many of the usual
// character classes contain them, fewest first. So a position gets "~" if it takes anything, "x" if it takes a
// letter, "a" for a hex digit and "0" for a digit, and positions of the same class get the same filler.
var fillers = []string{"~", "x", "a", "0", "\xff", "é"}

// replaceWithFillers replaces each character with the first filler that keeps the input interesting.
// The frequent characters of the input serve as further fillers.
func (s *shrinker) replaceWithFillers() {
	parts := splitCharacters(s.input)
	tried := make(map[string]bool)
	for _, filler := range slices.Concat(fillers, frequentCharacters(parts)) {
		if tried[filler] {
			continue
		}
		tried[filler] = true
		var positions []int
		for i, part := range parts {
			// An earlier filler stays, and an ASCII character never becomes a character beyond ASCII.
			if !tried[part] && (filler[0] < utf8.RuneSelf || part[0] >= utf8.RuneSelf) {
				positions = append(positions, i)
			}
		}
		s.replacePositions(parts, positions, filler)
	}
}

// frequentCharacters returns the first four characters that occur at least three times.
func frequentCharacters(characters []string) (frequent []string) {
	counts := make(map[string]int)
	for _, character := range characters {
		counts[character]++
		if counts[character] == 3 && len(frequent) < 4 {
			frequent = append(frequent, character)
		}
	}
	return frequent
}

// replacePositions puts a filler at as many of the positions as it can, by bisection. It updates parts.
func (s *shrinker) replacePositions(parts []string, positions []int, filler string) {
	if len(positions) == 0 || s.oracle.stopped() {
		return
	}
	replaced := slices.Clone(parts)
	for _, i := range positions {
		replaced[i] = filler
		if len(filler) == 1 {
			replaced[i] = strings.Repeat(filler, len(parts[i])) // the length in bytes may matter, so it is kept
		}
	}
	if s.accept(strings.Join(replaced, "")) {
		copy(parts, replaced)
	} else if len(positions) > 1 {
		s.replacePositions(parts, positions[:len(positions)/2], filler)
		s.replacePositions(parts, positions[len(positions)/2:], filler)
	}
}

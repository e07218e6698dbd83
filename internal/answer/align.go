package answer

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// A word is a word, a number or a sign of punctuation in a folded text.
type word struct {
	from, to int
	text     string
	// isNumber also holds for an id, which mixes digits with letters.
	isNumber bool
	letters  int // zero for a number
}

// splitWords returns the words of t that start from one position up to another.
func splitWords(t *shown.Text, from, to int) (words []word) {
	for from > 0 && !t.IsBoundary(from) {
		from--
	}
	for from < to {
		end := nextBoundary(t, from)
		if idEnd, ok := endOfID(t, from); ok {
			end = idEnd
		}
		w := word{from: from, to: end, text: t.Folded[from:end]}
		w.isNumber = strings.ContainsAny(w.text, "0123456789")
		if !w.isNumber {
			w.letters = t.Letters(from, end)
		}
		words = append(words, w)
		from = end
	}
	return words
}

func nextBoundary(t *shown.Text, from int) int {
	end := from + 1
	for !t.IsBoundary(end) {
		end++
	}
	return end
}

// endOfID returns the end of the id that starts at a position, if one does. An id is hexadecimal, or changes
// between letters and digits several times. That tells it from a word with a number, such as "tcp4" or "120ms".
func endOfID(t *shown.Text, from int) (end int, ok bool) {
	runs := 1
	for end = nextBoundary(t, from); continuesID(t, end); end = nextBoundary(t, end) {
		runs++
	}
	return end, runs > 3 || runs > 1 && strings.Trim(t.Folded[from:end], "0123456789abcdef") == ""
}

// continuesID reports whether a position lies between a letter and a digit, with nothing else there.
func continuesID(t *shown.Text, i int) bool {
	if t.Gap(i) != shown.NoGap {
		return false
	}
	a, b := t.ClassAt(i-1), t.ClassAt(i)
	return min(a, b) == shown.Digit && max(a, b) == shown.Letter
}

// The scores of an alignment are in tenths of a letter.
const (
	letterScore      = 10
	punctuationScore = 4
	sameNumberScore  = 8
	otherNumberScore = 5
	skipCost         = 6 // for a word that only one of the texts has
)

// pairScore returns the score for putting two words side by side.
func pairScore(a, b *word) int32 {
	switch {
	case a.isNumber && b.isNumber && a.text == b.text:
		return sameNumberScore
	case a.isNumber && b.isNumber:
		return otherNumberScore
	case a.text == b.text:
		return int32(max(a.letters*letterScore, punctuationScore))
	case isTypo(a, b):
		return int32(a.letters * letterScore / 2)
	}
	return -skipCost
}

// isTypo reports whether two long words differ in only one letter.
func isTypo(a, b *word) bool {
	const minLetters = 5
	x, y := a.text, b.text
	if min(a.letters, b.letters) < minLetters || abs(len(x)-len(y)) > 1 {
		return false
	}
	for x != "" && y != "" && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for x != "" && y != "" && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return len(x) <= 1 && len(y) <= 1
}

// An edit is a part of the query, and the part of a hit that stands in its place.
type edit struct {
	asked    string
	from, to int // in the hit's text
	same     bool
}

// align finds the part of a window, or of the text around it, that is most
// like the query. It reports false if even that part is not near.
func align(query *shown.Text, w window) (_ hit, ok bool) {
	reach := len(query.Folded)
	asked := splitWords(query, 0, len(query.Folded))
	found := splitWords(w.text, max(0, min(w.from, w.to-reach*3/2)), min(len(w.text.Folded), max(w.to, w.from+reach*3/2)))
	pairs, score := alignWords(asked, found)
	if len(pairs) == 0 {
		return hit{}, false
	}

	var perfect, letters, common, commonWords int
	for i := range asked {
		perfect += int(pairScore(&asked[i], &asked[i]))
		letters += asked[i].letters
	}
	for _, pair := range pairs {
		if a, f := &asked[pair[0]], &found[pair[1]]; a.text == f.text || isTypo(a, f) {
			common += a.letters
			commonWords += min(a.letters, 1)
		}
	}
	h := hit{passage: w.passage, text: w.text, from: found[pairs[0][1]].from, to: found[pairs[len(pairs)-1][1]].to, near: true}
	h.quality = float64(score) / float64(perfect) * nearWeight(w.passage) * (0.8 + 0.2*fit(h.text, h.from, h.to))
	h.edits = listEdits(query, asked, w.text, found, pairs)

	// A copy may hold much that the program has not shown, such as a prompt or the prefix of a log collector.
	isLongPart := common >= 12 && commonWords >= 3 && 3*common >= 2*w.text.Letters(h.from, h.to)
	return h, common >= min(letters, 3) && (5*common >= 3*letters || isLongPart)
}

// alignWords returns the best local alignment of two lists of words, by the algorithm of Smith and
// Waterman. Each pair has the indexes of two words that stand side by side, whether or not they are equal.
func alignWords(asked, found []word) (pairs [][2]int, score int32) {
	type step uint8
	const (
		start step = iota
		pair
		skipAsked
		skipFound
	)
	width := len(found) + 1
	steps := make([]step, (len(asked)+1)*width)
	above, row := make([]int32, width), make([]int32, width)
	var i, j int // where the best alignment ends
	for a := range asked {
		for f := range found {
			best, how := int32(0), start
			if s := above[f] + pairScore(&asked[a], &found[f]); s > best {
				best, how = s, pair
			}
			if s := above[f+1] - skipCost; s > best {
				best, how = s, skipAsked
			}
			if s := row[f] - skipCost; s > best {
				best, how = s, skipFound
			}
			row[f+1], steps[(a+1)*width+f+1] = best, how
			if best >= score && how == pair {
				score, i, j = best, a+1, f+1
			}
		}
		above, row = row, above
	}
	for how := steps[i*width+j]; how != start; how = steps[i*width+j] {
		if how != skipFound {
			i--
		}
		if how != skipAsked {
			j--
		}
		if how == pair {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	slices.Reverse(pairs)
	return pairs, score
}

// listEdits turns an alignment into parts that are the same in both texts, and parts that differ.
func listEdits(query *shown.Text, asked []word, t *shown.Text, found []word, pairs [][2]int) (edits []edit) {
	askedEnd, foundEnd := 0, found[pairs[0][1]].from // how far the edits go so far
	add := func(askedTo, foundTo int, same bool) {
		if askedTo == askedEnd && foundTo == foundEnd {
			return
		}
		e := edit{from: foundEnd, to: foundTo, same: same}
		if askedTo > askedEnd {
			e.asked = query.Separator(askedEnd) + query.Display(askedEnd, askedTo)
		}
		if last := len(edits) - 1; last >= 0 && edits[last].same == same {
			edits[last].asked += e.asked
			edits[last].to = e.to
		} else {
			edits = append(edits, e)
		}
		askedEnd, foundEnd = askedTo, foundTo
	}
	for _, pair := range pairs {
		a, f := asked[pair[0]], found[pair[1]]
		add(a.from, f.from, false)
		add(a.to, f.to, a.text == f.text && query.SameCase(a.from, t, f.from, len(a.text)))
	}
	add(len(query.Folded), foundEnd, false)
	return edits
}

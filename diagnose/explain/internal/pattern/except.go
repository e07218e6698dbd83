package pattern

import (
	"bytes"
	"slices"
	"strings"
)

// Avoid changes a plain node that has no upper limit, so that its run no longer contains a word. It does nothing if it
// cannot express that. To keep the regular expression simple, the node avoids only the longest part of the word whose
// first symbol does not occur again in that part.
func (n *Node) Avoid(word []Symbol) {
	part := longestPartWithUniqueStart(word)
	if len(part) < 2 || !n.Set.Covers(SetOf(word...)) {
		return
	}
	rest := &Node{Set: n.Set, Max: Unlimited, Except: part}
	if n.Min == 0 {
		*n = *rest
		return
	}
	// A node with Except has no minimum. So the required symbols become a run of their own, without the symbol
	// that starts the part. The example has to fit that run, which one byte can tell only for ASCII.
	if n.Example[0] == part[0] || part[0] >= Invalid {
		return
	}
	required := &Node{Set: n.Set.Difference(SetOf(part[0])), Min: n.Min, Max: n.Min, Example: n.Example}
	*n = *Group(Sequence{required, rest}, 1, 1)
}

// longestPartWithUniqueStart returns the longest part of a word whose first symbol does not occur again in that
// part. For "--end", that is "-end".
func longestPartWithUniqueStart(word []Symbol) (longest []Symbol) {
	for i, first := range word {
		following, _, _ := bytes.Cut(word[i+1:], []Symbol{first})
		part := word[i : i+1+len(following)]
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
}

// hasRoomForWord reports whether the run could contain the word n.Except, if it did not have to avoid that word.
func (n *Node) hasRoomForWord() bool { return n.Max != 0 && n.Set.Covers(SetOf(n.Except...)) }

// exceptEnds returns the offsets at which a run that avoids n.Except can end, if it begins at one of starts.
func (n *Node) exceptEnds(input []Symbol, starts offsets) (ends offsets) {
	reach := 0 // the furthest end of a run so far
	next := 0  // the first offset that is not yet in ends
	for _, start := range starts {
		reach = max(reach, start)
		for n.Max > 0 && reach < len(input) && n.Set.Has(input[reach]) {
			if bytes.HasSuffix(input[start:reach+1], n.Except) {
				break // the next symbol would complete the word
			}
			reach++
		}
		for next = max(next, start); next <= reach; next++ {
			ends = append(ends, next)
		}
	}
	return ends
}

// expandExcept returns nodes without Except that match the same texts as n, because regular expressions have no
// negation. The nodes say that the first symbol of the word is never followed by all the rest of it.
// For any text without "ab", they are:
//
//	[^a]*(?:a(?:[^ab][^a]*)?)*
func (n *Node) expandExcept() Sequence {
	if !n.hasRoomForWord() {
		return Sequence{{Set: n.Set, Max: n.Max}}
	}
	one := func(set Set) *Node { return &Node{Set: set, Min: 1, Max: 1} }
	first := SetOf(n.Except[0])
	others := &Node{Set: n.Set.Difference(first), Max: Unlimited}

	// At each further symbol of the word, the text may stop, depart from the word, or follow the word.
	// But it may not follow the word at the last symbol.
	var tail *Node
	for _, symbol := range slices.Backward(n.Except[1:]) {
		departs := Sequence{one(others.Set.Difference(SetOf(symbol))), others}
		options := []Sequence{departs}
		if tail != nil {
			follows := Sequence{one(SetOf(symbol)), tail}
			options = append(options, follows)
		}
		tail = &Node{Options: options, Max: 1}
	}
	return Sequence{others, Group(Sequence{one(first), tail}, 0, Unlimited)}
}

// cutBeforeWord cuts a text off just before the symbol that would complete the word n.Except.
func (a *Alphabet) cutBeforeWord(n *Node, text string) string {
	if at := bytes.Index(a.Symbols(text), n.Except); at >= 0 {
		return strings.Join(a.Split(text)[:at+len(n.Except)-1], "")
	}
	return text
}

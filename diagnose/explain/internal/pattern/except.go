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
	var longest []Symbol
	for i, first := range word {
		if part, _, _ := bytes.Cut(word[i+1:], []Symbol{first}); len(part)+1 > len(longest) {
			longest = word[i : i+1+len(part)]
		}
	}
	if len(longest) < 2 || !n.Set.Covers(SetOf(word...)) || n.Min > 0 && (n.Example[0] == longest[0] || longest[0] >= Invalid) {
		return
	}
	rest := &Node{Set: n.Set, Max: Unlimited, Except: longest}
	if n.Min == 0 {
		*n = *rest
	} else {
		*n = *Group(Sequence{{Set: n.Set.Difference(SetOf(longest[0])), Min: n.Min, Max: n.Min, Example: n.Example}, rest}, 1, 1)
	}
}

// exceptEnds returns the offsets at which a run that avoids n.Except can end, if it begins at one of starts.
func (n *Node) exceptEnds(input []Symbol, starts offsets) (ends offsets) {
	reach, next := 0, 0
	for _, start := range starts {
		reach = max(reach, start)
		for reach < len(input) && n.Max > 0 && n.Set.Has(input[reach]) && !bytes.HasSuffix(input[start:reach+1], n.Except) {
			reach++
		}
		for next = max(next, start); next <= reach; next++ {
			ends = append(ends, next)
		}
	}
	return ends
}

// expandExcept returns nodes without Except that match the same texts as n, because regular expressions have no negation.
// The nodes say that the first symbol of the word is never followed by all the rest of it.
func (n *Node) expandExcept() Sequence {
	one := func(set Set) *Node { return &Node{Set: set, Min: 1, Max: 1} }
	others := &Node{Set: n.Set.Difference(SetOf(n.Except[0])), Max: Unlimited}
	if n.Max == 0 || !n.Set.Covers(SetOf(n.Except...)) {
		return Sequence{{Set: n.Set, Max: n.Max}}
	}
	var tail *Node
	for _, s := range slices.Backward(n.Except[1:]) {
		options := []Sequence{{one(others.Set.Difference(SetOf(s))), others}}
		if tail != nil {
			options = append(options, Sequence{one(SetOf(s)), tail})
		}
		tail = &Node{Options: options, Max: 1}
	}
	return Sequence{others, Group(Sequence{one(SetOf(n.Except[0])), tail}, 0, Unlimited)}
}

// cutBeforeWord cuts a text off just before the symbol that would complete the word n.Except.
func (a *Alphabet) cutBeforeWord(n *Node, text string) string {
	if at := bytes.Index(a.Symbols(text), n.Except); at >= 0 {
		return strings.Join(a.Split(text)[:at+len(n.Except)-1], "")
	}
	return text
}

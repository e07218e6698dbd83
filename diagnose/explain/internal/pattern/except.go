package pattern

import (
	"bytes"
	"slices"
	"strings"
)

// Avoid keeps a plain node that has no Max from spelling a word, if it can.
// For the sake of the regular expression, that is the longest part of the word whose first symbol does not come again.
func (n *Node) Avoid(word []Symbol) {
	var longest []Symbol
	for i, first := range word {
		if part, _, _ := bytes.Cut(word[i+1:], []Symbol{first}); len(part)+1 > len(longest) {
			longest = word[i : i+1+len(part)]
		}
	}
	if len(longest) < 2 || !n.Set.Covers(Of(word...)) || n.Min > 0 && (n.Example[0] == longest[0] || longest[0] >= Invalid) {
		return
	}
	rest := &Node{Set: n.Set, Max: Many, Except: longest}
	if n.Min == 0 {
		*n = *rest
	} else {
		*n = *Group(Sequence{{Set: n.Set.Without(Of(longest[0])), Min: n.Min, Max: n.Min, Example: n.Example}, rest}, 1, 1)
	}
}

func (n *Node) exceptEnds(input []Symbol, starts places) (ends places) {
	reach, next := 0, 0
	for _, start := range starts {
		for reach = max(reach, start); reach < len(input) && n.Max > 0 && n.Set.Has(input[reach]) && !bytes.HasSuffix(input[start:reach+1], n.Except); {
			reach++
		}
		for next = max(next, start); next <= reach; next++ {
			ends = append(ends, next)
		}
	}
	return ends
}

// spelledOut returns plain nodes for one with a word to avoid. After each first symbol of that, the rest does not follow.
func (n *Node) spelledOut() Sequence {
	one := func(set Set) *Node { return &Node{Set: set, Min: 1, Max: 1} }
	others := &Node{Set: n.Set.Without(Of(n.Except[0])), Max: Many}
	if n.Max == 0 || !n.Set.Covers(Of(n.Except...)) {
		return Sequence{{Set: n.Set, Max: n.Max}}
	}
	var tail *Node
	for _, s := range slices.Backward(n.Except[1:]) {
		options := []Sequence{{one(others.Set.Without(Of(s))), others}}
		if tail != nil {
			options = append(options, Sequence{one(Of(s)), tail})
		}
		tail = &Node{Options: options, Max: 1}
	}
	return Sequence{others, Group(Sequence{one(Of(n.Except[0])), tail}, 0, Many)}
}

// avoiding cuts a text off before it spells the word of a node.
func (a *Alphabet) avoiding(n *Node, text string) string {
	if at := bytes.Index(a.Read(text), n.Except); at >= 0 {
		return strings.Join(a.Split(text)[:at+len(n.Except)-1], "")
	}
	return text
}

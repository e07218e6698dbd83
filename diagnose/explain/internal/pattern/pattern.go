// Package pattern has the conditions that explain can state. They are regular
// expressions, in a form that can be widened and narrowed one node at a time.
package pattern

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// Many is the Max of a node that has none.
const Many = math.MaxInt32

// A Node matches from Min to Max pieces. Each is a symbol of Set, or one of Options:
//
//	(?:[Set]|Option|Option){Min,Max}
//
// If it has a Number, it matches just that.
type Node struct {
	Set      Set
	Options  []Sequence
	Min, Max int
	Number   *Number
	Float    string // a text that stands anywhere among the symbols, and does not count as a piece
	floating []Symbol
	Except   []Symbol // a word that the symbols do not spell; see [Node.Avoid]
	Example  string   // of a piece; empty if the first option gives that
}

// A Sequence matches its nodes in turn.
type Sequence []*Node

// Gap returns a node that matches nothing yet, and has room for any number of pieces.
func Gap() *Node { return &Node{Max: Many} }

// Group returns a node that repeats a sequence.
func Group(s Sequence, least, most int) *Node {
	return &Node{Options: []Sequence{s}, Min: least, Max: most}
}

// IsGap reports whether n takes any number of pieces.
func (n *Node) IsGap() bool { return n.Min == 0 && n.Max == Many && n.Except == nil }

// IsPlain reports whether each piece of n is a symbol.
func (n *Node) IsPlain() bool {
	return n.Number == nil && len(n.Options) == 0 && n.Float == "" && n.Except == nil
}

// Clone returns a deep copy.
func (s Sequence) Clone() Sequence {
	clone := make(Sequence, len(s))
	for i, n := range s {
		clone[i] = new(*n)
		clone[i].Options = Condition(n.Options).Clone()
	}
	return clone
}

// All yields the nodes at any depth, each before those within it.
func (s Sequence) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, n := range s {
			if !yield(n) {
				return
			}
			for _, option := range n.Options {
				for inner := range option.All() {
					if !yield(inner) {
						return
					}
				}
			}
		}
	}
}

func (s Sequence) holds(target *Node) bool {
	for n := range s.All() {
		if n == target {
			return true
		}
	}
	return false
}

// Witness returns the least example of s that passes through target, with text in the place of that. Target may be nil.
func (s Sequence) Witness(target *Node, text string) string {
	var b strings.Builder
	for _, n := range s {
		switch way := slices.IndexFunc(n.Options, func(option Sequence) bool { return option.holds(target) }); {
		case n == target:
			b.WriteString(text)
		case way >= 0:
			b.WriteString(strings.Repeat(n.Options[way].Witness(target, text), max(n.Min, 1)))
		case n.Min > 0:
			b.WriteString(strings.Repeat(n.Piece(), n.Min))
		}
		b.WriteString(n.Float)
	}
	return b.String()
}

// Piece returns an example of one.
func (n *Node) Piece() string {
	if n.Example == "" && len(n.Options) > 0 {
		return n.Options[0].Witness(nil, "")
	}
	return n.Example
}

// A Condition holds for the inputs that one of its sequences matches in whole.
type Condition []Sequence

// Clone returns a deep copy.
func (c Condition) Clone() (clone Condition) {
	for _, s := range c {
		clone = append(clone, s.Clone())
	}
	return clone
}

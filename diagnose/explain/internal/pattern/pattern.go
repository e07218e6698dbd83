// Package pattern represents the conditions on inputs that the explain command can state.
// A [Condition] is a regular expression, kept as a tree so that it can be widened and narrowed one [Node] at a time.
//
// These files define conditions:
//
//   - pattern.go has the tree.
//   - alphabet.go turns inputs into symbols, and set.go has sets of symbols.
//   - number.go, float.go and except.go each add a special kind of node: a decimal number,
//     a run of symbols with a text somewhere inside, and a run that does not contain a word.
//
// These files work with conditions:
//
//   - match.go tests inputs against a condition, and sample.go generates inputs that match.
//   - simplify.go makes a condition easier to read, and bound.go limits the length of its matches.
//   - regexp.go prints a condition as a regular expression, and describe.go prints it in English.
package pattern

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// Unlimited is the Max of a node that has no upper limit.
const Unlimited = math.MaxInt32

// A Node matches from Min to Max pieces in a row. A piece is one symbol of Set, or a match of one of Options:
//
//	(?:[Set]|Option|Option){Min,Max}
//
// A node whose pieces are all symbols is called a run.
type Node struct {
	Set      Set
	Options  []Sequence
	Min, Max int
	// Example is the text of one piece. If it is empty, the first option supplies the example; see [Node.Piece].
	Example string

	// Number, if not nil, makes the node match one decimal number instead of pieces.
	Number *Number
	// Except, if not nil, is a word that the run must not contain; see [Node.Avoid].
	Except []Symbol
	// floatingText, if not empty, must occur somewhere in the run, and does not count towards Min and Max;
	// see [Alphabet.RunContaining].
	floatingText    string
	floatingSymbols []Symbol // the symbols of floatingText
}

// A Sequence matches its nodes one after another.
type Sequence []*Node

// Gap returns a node that takes any number of pieces.
// It matches only the empty text until it is given symbols or options.
func Gap() *Node { return &Node{Max: Unlimited} }

// Group returns a node that matches a sequence from minCount to maxCount times.
func Group(s Sequence, minCount, maxCount int) *Node {
	return &Node{Options: []Sequence{s}, Min: minCount, Max: maxCount}
}

// isGroup reports whether each piece of n is a match of one and the same sequence, as for a node from [Group].
func (n *Node) isGroup() bool { return n.Set.isEmpty() && len(n.Options) == 1 }

// IsGap reports whether n takes any number of pieces, including none, and has no word to avoid.
func (n *Node) IsGap() bool { return n.Min == 0 && n.Max == Unlimited && n.Except == nil }

// IsPlain reports whether n is a run of symbols with no further rule: it has no options, number, floating text or
// word to avoid.
func (n *Node) IsPlain() bool {
	return n.Number == nil && len(n.Options) == 0 && n.floatingText == "" && n.Except == nil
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

// Nodes returns the nodes in the order of [Sequence.All]. A node has the same index in every clone of s.
func (s Sequence) Nodes() []*Node { return slices.Collect(s.All()) }

// NodeCount returns the number of nodes at any depth.
func (s Sequence) NodeCount() int { return len(s.Nodes()) }

// CloneWith returns a deep copy, in which change has been applied to the node at an index of [Sequence.Nodes].
func (s Sequence) CloneWith(index int, change func(*Node)) Sequence {
	clone := s.Clone()
	change(clone.Nodes()[index])
	return clone
}

// contains reports whether target is a node of s, at any depth.
func (s Sequence) contains(target *Node) bool {
	for n := range s.All() {
		if n == target {
			return true
		}
	}
	return false
}

// Example returns a minimal input that matches s: each node contributes its minimum number of pieces.
func (s Sequence) Example() string { return s.ExampleWith(nil, "") }

// ExampleWith is like [Sequence.Example], but text stands in the place of the node target.
// The options that lead to target are taken at least once.
func (s Sequence) ExampleWith(target *Node, text string) string {
	var b strings.Builder
	for _, n := range s {
		chosen := slices.IndexFunc(n.Options, func(option Sequence) bool { return option.contains(target) })
		switch {
		case n == target:
			b.WriteString(text)
		case chosen >= 0:
			b.WriteString(strings.Repeat(n.Options[chosen].ExampleWith(target, text), max(n.Min, 1)))
		case n.Min > 0:
			b.WriteString(strings.Repeat(n.Piece(), n.Min))
		}
		b.WriteString(n.floatingText)
	}
	return b.String()
}

// Piece returns an example of one piece of n.
func (n *Node) Piece() string {
	if n.Example == "" && len(n.Options) > 0 {
		return n.Options[0].Example()
	}
	return n.Example
}

// A Condition holds for an input if one of its sequences matches the whole input.
type Condition []Sequence

// Clone returns a deep copy.
func (c Condition) Clone() (clone Condition) {
	for _, s := range c {
		clone = append(clone, s.Clone())
	}
	return clone
}

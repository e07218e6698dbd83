package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Describe returns a sequence in English, as a predicate that can follow "the input".
// The sequence should come from [Alphabet.Simplify].
func (a *Alphabet) Describe(s Sequence) string {
	if len(s) == 0 {
		return "is empty"
	}
	if len(s) == 1 && a.isAnything(s[0]) {
		return "is anything"
	}
	before, rest, openAtStart := a.cutOpenEnd(s, 0)
	after, rest, openAtEnd := a.cutOpenEnd(rest, len(rest)-1)
	var positions []string
	if before != "" {
		positions = append(positions, "at the start or after "+before)
	}
	if after != "" {
		positions = append(positions, "at the end or before "+after)
	}
	verb := "is"
	switch {
	case openAtStart && openAtEnd:
		verb = "contains"
	case openAtStart:
		verb = "ends with"
	case openAtEnd:
		verb = "starts with"
	}
	if positions == nil {
		return verb + " " + a.describeSequence(rest)
	}
	return verb + " " + a.describeSequence(rest) + "; " + strings.Join(positions, ", and ")
}

// cutOpenEnd removes node i, the first or the last of s, if that node lets any text stand at that end of the input.
// The node may require a separator between that text and the rest, as (?:.*\n)? does; then border describes the separator.
func (a *Alphabet) cutOpenEnd(s Sequence, i int) (border string, rest Sequence, open bool) {
	if len(s) < 2 {
		return "", s, false
	}
	n, rest := s[i], slices.Delete(slices.Clone(s), i, i+1)
	if a.isAnything(n) {
		return "", rest, true
	}
	if n.Min == 0 && n.Set == (Set{}) && len(n.Options) == 1 && len(n.Options[0]) == 2 && a.isAnything(n.Options[0][min(i, 1)]) {
		return a.describeNode(n.Options[0][1-min(i, 1)]), rest, true
	}
	return "", s, false
}

// describeSequence describes the nodes of s one after another.
func (a *Alphabet) describeSequence(s Sequence) string {
	var phrases []string
	for len(s) > 0 {
		phrase, taken := a.describeLiteral(s)
		if taken == 0 {
			phrase, taken = a.describeNode(s[0]), 1
		}
		phrases = append(phrases, phrase)
		s = s[taken:]
	}
	return strings.Join(phrases, ", then ")
}

// describeLiteral describes the fixed text that s starts with, and returns how many nodes that text covers, which may be 0.
// The letters of the text must either all have a fixed case, or all match in any case.
func (a *Alphabet) describeLiteral(s Sequence) (phrase string, taken int) {
	var text strings.Builder
	var exact, folded bool // whether the text so far has a letter of a fixed case, and a letter in any case
	for _, n := range s {
		if !n.IsPlain() || n.Min != n.Max || n.Min > 3 || n.Set == (Set{}) {
			break
		}
		members := n.Set.Members()
		last := members[len(members)-1]
		bothCases := Lower.Has(last) && n.Set == SetOf(last, Symbol(unicode.ToUpper(rune(last))))
		single := len(members) == 1 && (a.Binary || last != Invalid && last != Other)
		letter := single && Lower.Union(Upper).Has(last)
		if !bothCases && !single || bothCases && exact || letter && folded {
			break
		}
		text.WriteString(strings.Repeat(a.Spell(last), n.Min))
		taken++
		exact = exact || letter
		folded = folded || bothCases
	}
	if folded {
		return quote(text.String()) + " in any case", taken
	}
	return quote(text.String()), taken
}

// quote quotes a text as Go would, in backquotes if that avoids escapes.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// describeNode returns a noun phrase for what n matches.
func (a *Alphabet) describeNode(n *Node) string {
	switch {
	case n.Number != nil:
		return n.Number.describe()
	case a.isAnything(n):
		return "anything"
	case n.floatingText != "":
		_, many := a.nouns(n.Set)
		return describeCount(n, many) + " with " + quote(n.floatingText) + " among them"
	case n.Except != nil && (n.Max == 0 || !n.Set.Covers(SetOf(n.Except...))):
		return a.describeNode(&Node{Set: n.Set, Max: n.Max})
	case n.Except != nil:
		var word strings.Builder
		for _, s := range n.Except {
			word.WriteString(a.Spell(s))
		}
		return a.describeNode(&Node{Set: n.Set, Max: Unlimited}) + " without " + quote(word.String())
	case bracketDepth(n) > 0:
		pair := n.Options[0]
		return fmt.Sprintf("anything in which %s and %s pair up, nested up to %d deep",
			a.describeNode(pair[0]), a.describeNode(pair[2]), bracketDepth(n))
	case n.IsPlain():
		one, many := a.nouns(n.Set)
		if n.Max == 1 {
			return strings.Repeat("perhaps ", 1-n.Min) + one
		}
		return describeCount(n, many)
	}
	var options []string
	if n.Set != (Set{}) {
		one, _ := a.nouns(n.Set)
		options = append(options, one)
	}
	for _, option := range n.Options {
		options = append(options, a.describeSequence(option))
	}
	if n.Max == 1 {
		return strings.Repeat("perhaps ", 1-n.Min) + "(" + strings.Join(options, "; or ") + ")"
	}
	return describeCount(n, "of ("+strings.Join(options, "; or ")+")")
}

// bracketDepth recognizes a gap that matches any text in which a pair of brackets is balanced.
// It returns how deeply the brackets may nest, or 0 for any other node.
func bracketDepth(gap *Node) int {
	if !gap.IsGap() || len(gap.Options) != 1 || len(gap.Options[0]) != 3 || !gap.Set.Has(Other) {
		return 0
	}
	open, inner, end := gap.Options[0][0], gap.Options[0][1], gap.Options[0][2]
	if !open.IsPlain() || !end.IsPlain() || open.Min*end.Min != 1 || open.Set == end.Set || !inner.IsGap() {
		return 0
	}
	if !gap.Set.Union(open.Set).Union(end.Set).Covers(SetRange(0, Other)) {
		return 0
	}
	if inner.IsPlain() && inner.Set == gap.Set {
		return 1
	}
	if depth := bracketDepth(inner); depth > 0 && inner.Set == gap.Set {
		return depth + 1
	}
	return 0
}

// describeCount puts the number of pieces of n before a plural noun, as in "2 to 5 digits".
func describeCount(n *Node, noun string) string {
	switch {
	case n.IsGap():
		return "any number of " + strings.TrimPrefix(noun, "of ")
	case n.Max == Unlimited:
		return fmt.Sprint(n.Min, " or more ", noun)
	case n.Min == n.Max:
		return fmt.Sprint(n.Min, " ", noun)
	case n.Min == 0:
		return fmt.Sprint("up to ", n.Max, " ", noun)
	}
	return fmt.Sprint(n.Min, " to ", n.Max, " ", noun)
}

// nouns returns a phrase for one member of a set, such as "a digit", and a phrase to follow a count, such as "digits".
func (a *Alphabet) nouns(set Set) (one, many string) {
	unit, ascii := "character", SetRange(0, 0x7f)
	if a.Binary {
		unit = "byte"
	}
	// A # marks where the plural has an s.
	named := map[Set]string{
		a.All(): unit + "#", Digits: "digit#", Lower: "small letter#", Upper: "capital letter#", Lower.Union(Upper): "letter#",
		Digits.Union(Lower).Union(Upper): "letter# or digit#", Digits.Union(SetRange('a', 'f')).Union(SetRange('A', 'F')): "hex digit#",
		SetRange('\t', '\r').Union(SetOf(' ')): "blank#", SetOf(' ', '\t', '\n', '\r'): "blank# of JSON",
		ascii: "character# of ASCII", a.All().Difference(ascii): unit + "# beyond ASCII",
	}
	if !a.Binary {
		named[SetOf(Invalid)], named[ascii.Union(SetOf(Invalid))] = "byte# of invalid UTF-8", "character# of one byte"
	}
	noun, known := named[set]
	switch rest := a.All().Difference(set); {
	case known:
	case a.listMembers(set) != "":
		return a.listMembers(set), "of " + a.listMembers(set)
	case named[rest] != "":
		noun = unit + "# other than " + strings.ReplaceAll(named[rest], "#", "s")
	case a.listMembers(rest) != "":
		return "a " + unit + " other than " + a.listMembers(rest), unit + "s other than " + a.listMembers(rest)
	default:
		return "one of " + a.classRegexp(set), "of " + a.classRegexp(set)
	}
	return "a " + strings.ReplaceAll(noun, "#", ""), strings.ReplaceAll(noun, "#", "s")
}

// listMembers quotes the members of a set, joined by "or". It returns "" if there are more than four, or if a member
// stands for several characters.
func (a *Alphabet) listMembers(set Set) string {
	if set.Len() > 4 || !a.Binary && (set.Has(Invalid) || set.Has(Other)) {
		return ""
	}
	var names []string
	for s := range set.All() {
		names = append(names, quote(a.Spell(s)))
	}
	return strings.Join(names, " or ")
}

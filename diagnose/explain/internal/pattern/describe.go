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
// The node may require a separator between that text and the rest, as (?:.*\n)? does at the start and (?:\n.*)?
// at the end. Then border describes the separator.
func (a *Alphabet) cutOpenEnd(s Sequence, i int) (border string, rest Sequence, open bool) {
	if len(s) < 2 {
		return "", s, false
	}
	n := s[i]
	rest = slices.Delete(slices.Clone(s), i, i+1)
	if a.isAnything(n) {
		return "", rest, true
	}
	isOptionalPair := n.Min == 0 && n.isGroup() && len(n.Options[0]) == 2
	if !isOptionalPair {
		return "", s, false
	}
	outer, separator := n.Options[0][0], n.Options[0][1]
	if i > 0 {
		outer, separator = separator, outer
	}
	if !a.isAnything(outer) {
		return "", s, false
	}
	return a.describeNode(separator), rest, true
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

// describeLiteral describes the fixed text that s starts with, and returns how many nodes that text covers, which
// may be 0. The letters of the text must either all have a fixed case, or all match in any case.
func (a *Alphabet) describeLiteral(s Sequence) (phrase string, taken int) {
	const maxCopies = 3 // a longer run of one character is described by its count
	var text strings.Builder
	var exact, folded bool // whether the text so far has a letter of a fixed case, and a letter in any case
	for _, n := range s {
		isShortFixedRun := n.IsPlain() && n.Min == n.Max && n.Min <= maxCopies
		if !isShortFixedRun || n.Set.isEmpty() {
			break
		}
		members := n.Set.Members()
		last := members[len(members)-1] // of the two cases of a letter, the small letter comes last
		isSingle := len(members) == 1 && !a.hasAmbiguousSymbol(n.Set)
		isFoldedLetter := Lower.Has(last) && n.Set == SetOf(last, Symbol(unicode.ToUpper(rune(last))))
		isExactLetter := isSingle && Lower.Union(Upper).Has(last)
		if !isSingle && !isFoldedLetter {
			break
		}
		if (isFoldedLetter && exact) || (isExactLetter && folded) {
			break
		}
		text.WriteString(strings.Repeat(a.Spell(last), n.Min))
		taken++
		exact = exact || isExactLetter
		folded = folded || isFoldedLetter
	}
	if folded {
		return quote(text.String()) + " in any case", taken
	}
	return quote(text.String()), taken
}

// hasAmbiguousSymbol reports whether a member of a set stands for several characters, and so cannot be quoted.
func (a *Alphabet) hasAmbiguousSymbol(set Set) bool {
	return !a.Binary && (set.Has(Invalid) || set.Has(Other))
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
	case n.Except != nil && !n.hasRoomForWord():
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
			return describeOnce(n, one)
		}
		return describeCount(n, many)
	}
	return a.describeOptions(n)
}

// describeOptions is like describeNode, for a node that has options.
func (a *Alphabet) describeOptions(n *Node) string {
	var options []string
	if !n.Set.isEmpty() {
		one, _ := a.nouns(n.Set)
		options = append(options, one)
	}
	for _, option := range n.Options {
		options = append(options, a.describeSequence(option))
	}
	piece := "(" + strings.Join(options, "; or ") + ")"
	if n.Max == 1 {
		return describeOnce(n, piece)
	}
	return describeCount(n, "of "+piece)
}

// describeOnce describes a node that has at most one piece, given the phrase for that piece.
func describeOnce(n *Node, piece string) string {
	if n.Min == 0 {
		return "perhaps " + piece
	}
	return piece
}

// bracketDepth recognizes a gap that matches any text in which a pair of brackets is balanced.
// It returns how deeply the brackets may nest, or 0 for any other node. This gap has depth 1:
//
//	(?:[^()]|\([^()]*\))*
func bracketDepth(gap *Node) int {
	if !gap.IsGap() || len(gap.Options) != 1 || len(gap.Options[0]) != 3 || !gap.Set.Has(Other) {
		return 0
	}
	opening, inner, closing := gap.Options[0][0], gap.Options[0][1], gap.Options[0][2]
	isBracket := func(n *Node) bool { return n.IsPlain() && n.Min == 1 }
	if !isBracket(opening) || !isBracket(closing) || opening.Set == closing.Set {
		return 0
	}
	if !inner.IsGap() || inner.Set != gap.Set {
		return 0
	}
	if !gap.Set.Union(opening.Set).Union(closing.Set).Covers(SetRange(0, Other)) {
		return 0
	}
	if inner.IsPlain() {
		return 1
	}
	if depth := bracketDepth(inner); depth > 0 {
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

// nouns returns a phrase for one member of a set, such as "a digit", and a phrase to follow a count, such as
// "digits". It prefers the name of the set, then a list of its members, and then the same for its complement.
func (a *Alphabet) nouns(set Set) (one, many string) {
	names := a.setNames()
	if name, ok := names[set]; ok {
		return "a " + singular(name), plural(name)
	}
	if members := a.listMembers(set); members != "" {
		return members, "of " + members
	}
	complement := a.All().Difference(set)
	excluded := plural(names[complement])
	if excluded == "" {
		excluded = a.listMembers(complement)
	}
	if excluded != "" {
		return "a " + a.unit() + " other than " + excluded, a.unit() + "s other than " + excluded
	}
	class := a.classRegexp(set)
	return "one of " + class, "of " + class
}

// unit returns the word for what an input consists of.
func (a *Alphabet) unit() string {
	if a.Binary {
		return "byte"
	}
	return "character"
}

// setNames returns the English names of the well-known sets. In a name, a # marks where the plural has an s.
func (a *Alphabet) setNames() map[Set]string {
	ascii := SetRange(0, 0x7f)
	beyondASCII := a.All().Difference(ascii)
	letters := Lower.Union(Upper)
	hexDigits := Digits.Union(SetRange('a', 'f')).Union(SetRange('A', 'F'))
	blanks := SetRange('\t', '\r').Union(SetOf(' '))
	jsonBlanks := SetOf(' ', '\t', '\n', '\r')
	names := map[Set]string{
		a.All():               a.unit() + "#",
		Digits:                "digit#",
		Lower:                 "small letter#",
		Upper:                 "capital letter#",
		letters:               "letter#",
		letters.Union(Digits): "letter# or digit#",
		hexDigits:             "hex digit#",
		blanks:                "blank#",
		jsonBlanks:            "blank# of JSON",
		ascii:                 "character# of ASCII",
		beyondASCII:           a.unit() + "# beyond ASCII",
	}
	if !a.Binary {
		names[SetOf(Invalid)] = "byte# of invalid UTF-8"
		names[ascii.Union(SetOf(Invalid))] = "character# of one byte"
	}
	return names
}

// singular and plural return the two forms of a name from [Alphabet.setNames].
func singular(name string) string { return strings.ReplaceAll(name, "#", "") }
func plural(name string) string   { return strings.ReplaceAll(name, "#", "s") }

// listMembers quotes the members of a set, joined by "or". It returns "" if there are more than four, or if a member
// stands for several characters.
func (a *Alphabet) listMembers(set Set) string {
	if set.Len() > 4 || a.hasAmbiguousSymbol(set) {
		return ""
	}
	var names []string
	for s := range set.All() {
		names = append(names, quote(a.Spell(s)))
	}
	return strings.Join(names, " or ")
}

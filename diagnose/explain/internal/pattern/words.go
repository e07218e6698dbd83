package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Words describes a simple sequence, so that it can follow "the input".
func (a *Alphabet) Words(s Sequence) string {
	if len(s) == 0 {
		return "is empty"
	} else if len(s) == 1 && a.isAnything(s[0]) {
		return "is anything"
	}
	before, rest, opensLeft := a.margin(s, 0)
	after, rest, opensRight := a.margin(rest, len(rest)-1)
	var places []string
	if before != "" {
		places = append(places, "at the start or after "+before)
	}
	if after != "" {
		places = append(places, "at the end or before "+after)
	}
	verb := map[[2]bool]string{{false, false}: "is", {false, true}: "starts with", {true, false}: "ends with", {true, true}: "contains"}[[2]bool{opensLeft, opensRight}]
	if places == nil {
		return verb + " " + a.phrases(rest)
	}
	return verb + " " + a.phrases(rest) + "; " + strings.Join(places, ", and ")
}

// margin takes the first or the last node off s, if that lets anything stand there, perhaps beyond a border.
func (a *Alphabet) margin(s Sequence, i int) (border string, rest Sequence, open bool) {
	if len(s) < 2 {
		return "", s, false
	}
	n, rest := s[i], slices.Delete(slices.Clone(s), i, i+1)
	if a.isAnything(n) {
		return "", rest, true
	} else if n.Min == 0 && n.Set == (Set{}) && len(n.Options) == 1 && len(n.Options[0]) == 2 && a.isAnything(n.Options[0][min(i, 1)]) {
		return a.phrase(n.Options[0][1-min(i, 1)]), rest, true
	}
	return "", s, false
}

func (a *Alphabet) phrases(s Sequence) string {
	var phrases []string
	for len(s) > 0 {
		phrase, taken := a.literal(s)
		if taken == 0 {
			phrase, taken = a.phrase(s[0]), 1
		}
		phrases, s = append(phrases, phrase), s[taken:]
	}
	return strings.Join(phrases, ", then ")
}

// literal describes the fixed text that s starts with, and says how many nodes that takes.
func (a *Alphabet) literal(s Sequence) (phrase string, taken int) {
	var text strings.Builder
	var exact, folded bool
	for _, n := range s {
		if !n.IsPlain() || n.Min != n.Max || n.Min > 3 || n.Set == (Set{}) {
			break
		}
		members := n.Set.Members()
		last := members[len(members)-1]
		pair := Lower.Has(last) && n.Set == Of(last, Symbol(unicode.ToUpper(rune(last))))
		single := len(members) == 1 && (a.Binary || last != Invalid && last != Other)
		letter := single && Lower.With(Upper).Has(last)
		if !pair && !single || pair && exact || letter && folded {
			break
		}
		text.WriteString(strings.Repeat(a.Spell(last), n.Min))
		taken, exact, folded = taken+1, exact || letter, folded || pair
	}
	if folded {
		return quote(text.String()) + " in any case", taken
	}
	return quote(text.String()), taken
}

func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func (a *Alphabet) phrase(n *Node) string {
	switch {
	case n.Number != nil:
		return n.Number.words()
	case a.isAnything(n):
		return "anything"
	case n.Float != "":
		_, many := a.nouns(n.Set)
		return amount(n, many) + " with " + quote(n.Float) + " among them"
	case n.Except != nil && (n.Max == 0 || !n.Set.Covers(Of(n.Except...))):
		return a.phrase(&Node{Set: n.Set, Max: n.Max})
	case n.Except != nil:
		var word strings.Builder
		for _, s := range n.Except {
			word.WriteString(a.Spell(s))
		}
		return a.phrase(&Node{Set: n.Set, Max: Many}) + " without " + quote(word.String())
	case nesting(n) > 0:
		pair := n.Options[0]
		return fmt.Sprintf("anything in which %s and %s pair up, nested up to %d deep", a.phrase(pair[0]), a.phrase(pair[2]), nesting(n))
	case n.IsPlain():
		one, many := a.nouns(n.Set)
		if n.Max == 1 {
			return strings.Repeat("perhaps ", 1-n.Min) + one
		}
		return amount(n, many)
	}
	var options []string
	if n.Set != (Set{}) {
		one, _ := a.nouns(n.Set)
		options = append(options, one)
	}
	for _, option := range n.Options {
		options = append(options, a.phrases(option))
	}
	if n.Max == 1 {
		return strings.Repeat("perhaps ", 1-n.Min) + "(" + strings.Join(options, "; or ") + ")"
	}
	return amount(n, "of ("+strings.Join(options, "; or ")+")")
}

// nesting returns how deep brackets can be in a gap that takes all else, or 0 if it is no such gap.
func nesting(gap *Node) int {
	if !gap.IsGap() || len(gap.Options) != 1 || len(gap.Options[0]) != 3 || !gap.Set.Has(Other) {
		return 0
	}
	open, inner, end := gap.Options[0][0], gap.Options[0][1], gap.Options[0][2]
	if !open.IsPlain() || !end.IsPlain() || open.Min*end.Min != 1 || open.Set == end.Set || !inner.IsGap() || !gap.Set.With(open.Set).With(end.Set).Covers(Span(0, Other)) {
		return 0
	} else if inner.IsPlain() && inner.Set == gap.Set {
		return 1
	} else if depth := nesting(inner); depth > 0 && inner.Set == gap.Set {
		return depth + 1
	}
	return 0
}

func amount(n *Node, noun string) string {
	switch {
	case n.IsGap():
		return "any number of " + strings.TrimPrefix(noun, "of ")
	case n.Max == Many:
		return fmt.Sprint(n.Min, " or more ", noun)
	case n.Min == n.Max:
		return fmt.Sprint(n.Min, " ", noun)
	case n.Min == 0:
		return fmt.Sprint("up to ", n.Max, " ", noun)
	}
	return fmt.Sprint(n.Min, " to ", n.Max, " ", noun)
}

// nouns returns a phrase for one member of a set, and one to follow an amount.
func (a *Alphabet) nouns(set Set) (one, many string) {
	unit, ascii := "character", Span(0, 0x7f)
	if a.Binary {
		unit = "byte"
	}
	named := map[Set]string{
		a.All(): unit + "#", Digits: "digit#", Lower: "small letter#", Upper: "capital letter#", Lower.With(Upper): "letter#",
		Digits.With(Lower).With(Upper): "letter# or digit#", Digits.With(Span('a', 'f')).With(Span('A', 'F')): "hex digit#",
		Span('\t', '\r').With(Of(' ')): "blank#", Of(' ', '\t', '\n', '\r'): "blank# of JSON",
		ascii: "character# of ASCII", a.All().Without(ascii): unit + "# beyond ASCII",
	}
	if !a.Binary {
		named[Of(Invalid)], named[ascii.With(Of(Invalid))] = "byte# of invalid UTF-8", "character# of one byte"
	}
	noun, known := named[set]
	switch rest := a.All().Without(set); {
	case known:
	case a.list(set) != "":
		return a.list(set), "of " + a.list(set)
	case named[rest] != "":
		noun = unit + "# other than " + strings.ReplaceAll(named[rest], "#", "s")
	case a.list(rest) != "":
		return "a " + unit + " other than " + a.list(rest), unit + "s other than " + a.list(rest)
	default:
		return "one of " + a.class(set), "of " + a.class(set)
	}
	return "a " + strings.ReplaceAll(noun, "#", ""), strings.ReplaceAll(noun, "#", "s")
}

// list names the members of a small set, or returns "".
func (a *Alphabet) list(set Set) string {
	if set.Len() > 4 || !a.Binary && (set.Has(Invalid) || set.Has(Other)) {
		return ""
	}
	var names []string
	for s := range set.All() {
		names = append(names, quote(a.Spell(s)))
	}
	return strings.Join(names, " or ")
}

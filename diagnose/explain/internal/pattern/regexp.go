package pattern

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Regexp returns a condition in the syntax of package regexp. For a binary alphabet, that has to see each byte as a rune.
func (a *Alphabet) Regexp(c Condition) string {
	var options []string
	for _, s := range c {
		options = append(options, a.sequence(s))
	}
	return "(?s)^" + either(options) + "$"
}

func either(options []string) string {
	if len(options) == 1 {
		return options[0]
	}
	return "(?:" + strings.Join(options, "|") + ")"
}

func (a *Alphabet) sequence(s Sequence) string {
	var b strings.Builder
	for _, n := range s {
		if n.Number != nil {
			b.WriteString(n.Number.regexp())
			continue
		} else if n.Except != nil {
			b.WriteString(a.sequence(n.spelledOut()))
			continue
		} else if n.Float != "" {
			b.WriteString(a.floatRegexp(n))
			continue
		}
		var options []string
		if n.Set != (Set{}) || n.IsPlain() {
			options = append(options, a.class(n.Set))
		}
		for _, option := range n.Options {
			options = append(options, a.sequence(option))
		}
		piece := options[0]
		if !n.IsPlain() {
			piece = "(?:" + strings.Join(options, "|") + ")"
		}
		b.WriteString(repeat(piece, n.Min, n.Max, n.innerWeight()))
	}
	return b.String()
}

// maxWeight is what package regexp allows for the product of nested counts.
const maxWeight = 1000

func (n *Node) innerWeight() int {
	weight := 1
	for _, inner := range slices.Concat(n.Options...) {
		count := inner.Max
		if inner.Number != nil {
			count = 50 // digits
		} else if count == Many {
			count = inner.Min
		}
		weight = max(weight, min(max(count, 1), maxWeight)*inner.innerWeight())
	}
	return min(weight, maxWeight)
}

// repeat writes a piece several times over where one count would be too high.
func repeat(piece string, least, most, weight int) string {
	limit := maxWeight / weight
	switch {
	case most == 0:
		return ""
	case least > limit && most == Many:
		return repeat(piece, limit, limit, weight) + repeat(piece, least-limit, Many, weight)
	case most > limit && most < Many:
		return repeat(piece, min(least, limit), limit, weight) + repeat(piece, max(0, least-limit), most-limit, weight)
	case least == most && (least == 1 || least == 2 && len(piece) == 1):
		return strings.Repeat(piece, least)
	case least == most:
		return fmt.Sprintf("%s{%d}", piece, least)
	case least == 0 && most == 1:
		return piece + "?"
	case least < 2 && most == Many:
		return piece + "*+"[least:least+1]
	case most == Many:
		return fmt.Sprintf("%s{%d,}", piece, least)
	}
	return fmt.Sprintf("%s{%d,%d}", piece, least, most)
}

// rune returns the one that package regexp sees for a symbol, which is not [Other].
func (a *Alphabet) rune(s Symbol) rune {
	if a.Binary {
		return rune(s)
	}
	r, _ := utf8.DecodeRuneInString(a.Spell(s))
	return r
}

func (a *Alphabet) class(set Set) string {
	negated := set.Has(Other) && !a.Binary || set.Len() > 128 && a.Binary
	switch {
	case set == a.All():
		return "."
	case set == Digits:
		return `\d`
	case set == Set{}:
		return `[^\x00-\x{10FFFF}]`
	case negated:
		return "[^" + a.ranges(a.All().Without(set)) + "]"
	case set.Len() == 1:
		return a.escape(a.rune(set.Members()[0]), false)
	}
	return "[" + a.ranges(set) + "]"
}

func (a *Alphabet) ranges(set Set) string {
	var runes []rune
	for s := range set.All() {
		runes = append(runes, a.rune(s))
	}
	slices.Sort(runes)
	var b strings.Builder
	for len(runes) > 0 {
		n := 1
		for n < len(runes) && runes[n] == runes[n-1]+1 {
			n++
		}
		if b.WriteString(a.escape(runes[0], true)); n > 2 {
			b.WriteString("-")
		}
		if n > 1 {
			b.WriteString(a.escape(runes[n-1], true))
		}
		runes = runes[n:]
	}
	return b.String()
}

func (a *Alphabet) escape(r rune, inClass bool) string {
	switch i := strings.IndexRune("\t\n\v\f\r", r); {
	case i >= 0:
		return `\` + "tnvfr"[i:i+1]
	case r < ' ' || r == 0x7f || r > 0x7f && r < 256 && (a.Binary || !unicode.IsPrint(r)):
		return fmt.Sprintf(`\x%02x`, r)
	case !unicode.IsPrint(r) || r == utf8.RuneError:
		return fmt.Sprintf(`\x{%X}`, r)
	case !inClass:
		return regexp.QuoteMeta(string(r))
	case strings.ContainsRune(`\[]^-`, r):
		return `\` + string(r)
	}
	return string(r)
}

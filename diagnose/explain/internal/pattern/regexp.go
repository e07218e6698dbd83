package pattern

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Regexp returns a condition in the syntax of package regexp.
// For a binary alphabet, each byte of an input must be converted to a rune before the expression is applied.
func (a *Alphabet) Regexp(c Condition) string {
	var options []string
	for _, s := range c {
		options = append(options, a.sequenceRegexp(s))
	}
	return "(?s)^" + alternation(options) + "$"
}

// alternation returns a regular expression that matches any of the options.
func alternation(options []string) string {
	if len(options) == 1 {
		return options[0]
	}
	return "(?:" + strings.Join(options, "|") + ")"
}

// sequenceRegexp returns the regular expression for a sequence.
func (a *Alphabet) sequenceRegexp(s Sequence) string {
	var b strings.Builder
	for _, n := range s {
		b.WriteString(a.nodeRegexp(n))
	}
	return b.String()
}

// nodeRegexp returns the regular expression for a node.
func (a *Alphabet) nodeRegexp(n *Node) string {
	switch {
	case n.Number != nil:
		return n.Number.regexp()
	case n.Except != nil:
		return a.sequenceRegexp(n.expandExcept())
	case n.floatingText != "":
		return a.floatRegexp(n)
	}
	var options []string
	if !n.Set.isEmpty() || n.IsPlain() {
		options = append(options, a.classRegexp(n.Set))
	}
	for _, option := range n.Options {
		options = append(options, a.sequenceRegexp(option))
	}
	piece := options[0]
	if !n.IsPlain() {
		piece = "(?:" + strings.Join(options, "|") + ")"
	}
	return repeat(piece, n.Min, n.Max, n.innerRepeatProduct())
}

// maxRepeatProduct is the limit that package regexp sets on the product of nested repeat counts.
const maxRepeatProduct = 1000

// innerRepeatProduct returns the largest product of nested repeat counts within one piece of n,
// up to maxRepeatProduct.
func (n *Node) innerRepeatProduct() int {
	product := 1
	for _, inner := range slices.Concat(n.Options...) {
		count := inner.Max
		if inner.Number != nil {
			count = 50 // a generous allowance for the number's digits
		} else if count == Unlimited {
			count = inner.Min
		}
		product = max(product, min(max(count, 1), maxRepeatProduct)*inner.innerRepeatProduct())
	}
	return min(product, maxRepeatProduct)
}

// repeat returns a regular expression for minCount to maxCount copies of piece, whose own nested counts multiply
// to product. If package regexp would reject the count, repeat splits it over several repetitions in a row:
// x{1500} becomes x{1000}x{500}.
func repeat(piece string, minCount, maxCount, product int) string {
	limit := maxRepeatProduct / product
	switch {
	case maxCount == 0:
		return ""
	case minCount > limit && maxCount == Unlimited:
		return repeat(piece, limit, limit, product) + repeat(piece, minCount-limit, Unlimited, product)
	case maxCount > limit && maxCount < Unlimited:
		first := repeat(piece, min(minCount, limit), limit, product)
		rest := repeat(piece, max(0, minCount-limit), maxCount-limit, product)
		return first + rest
	case minCount == 1 && maxCount == 1:
		return piece
	case minCount == 2 && maxCount == 2 && len(piece) == 1:
		return piece + piece // xx is shorter than x{2}
	case minCount == maxCount:
		return fmt.Sprintf("%s{%d}", piece, minCount)
	case minCount == 0 && maxCount == 1:
		return piece + "?"
	case minCount == 0 && maxCount == Unlimited:
		return piece + "*"
	case minCount == 1 && maxCount == Unlimited:
		return piece + "+"
	case maxCount == Unlimited:
		return fmt.Sprintf("%s{%d,}", piece, minCount)
	}
	return fmt.Sprintf("%s{%d,%d}", piece, minCount, maxCount)
}

// regexpRune returns the rune that package regexp sees for a symbol. The symbol must not be [Other], unless the
// alphabet is binary.
func (a *Alphabet) regexpRune(s Symbol) rune {
	if a.Binary {
		return rune(s)
	}
	r, _ := utf8.DecodeRuneInString(a.Spell(s))
	return r
}

// classRegexp returns a regular expression that matches one member of a set.
// A set that includes [Other] is written as a negation, because the runes of that symbol cannot be listed.
func (a *Alphabet) classRegexp(set Set) string {
	negated := set.Has(Other)
	if a.Binary {
		negated = set.Len() > 128 // every byte can be listed, so list the smaller half
	}
	switch {
	case set == a.All():
		return "."
	case set == Digits:
		return `\d`
	case set.isEmpty():
		return `[^\x00-\x{10FFFF}]`
	case negated:
		return "[^" + a.classRanges(a.All().Difference(set)) + "]"
	case set.Len() == 1:
		return a.escape(a.regexpRune(set.Members()[0]), false)
	}
	return "[" + a.classRanges(set) + "]"
}

// classRanges returns the contents of a character class for a set, such as "0-9a-f".
func (a *Alphabet) classRanges(set Set) string {
	var runes []rune
	for s := range set.All() {
		runes = append(runes, a.regexpRune(s))
	}
	slices.Sort(runes)
	var b strings.Builder
	for len(runes) > 0 {
		n := 1
		for n < len(runes) && runes[n] == runes[n-1]+1 {
			n++
		}
		b.WriteString(a.escape(runes[0], true))
		if n > 2 {
			b.WriteString("-")
		}
		if n > 1 {
			b.WriteString(a.escape(runes[n-1], true))
		}
		runes = runes[n:]
	}
	return b.String()
}

// escape returns the syntax for a literal rune, inside or outside a character class.
func (a *Alphabet) escape(r rune, inClass bool) string {
	if i := strings.IndexRune("\t\n\v\f\r", r); i >= 0 {
		return `\` + "tnvfr"[i:i+1]
	}
	isBinaryByte := a.Binary && r >= utf8.RuneSelf
	isPrintable := unicode.IsPrint(r) && r != utf8.RuneError && !isBinaryByte
	switch {
	case !isPrintable && r < 256:
		return fmt.Sprintf(`\x%02x`, r)
	case !isPrintable:
		return fmt.Sprintf(`\x{%X}`, r)
	case !inClass:
		return regexp.QuoteMeta(string(r))
	case strings.ContainsRune(`\[]^-`, r):
		return `\` + string(r)
	}
	return string(r)
}

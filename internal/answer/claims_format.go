package answer

import (
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// The record has each output of Printf with its format. So it is known, and need not be guessed,
// which bytes of that output are the format's own, however short they are.

// resolveFormats adds a claim of the format for each claim of a formatted value.
func (s *scene) resolveFormats(claims []*claim) []*claim {
	type key struct {
		format   string
		from, to int
	}
	best := make(map[key]*claim) // a flood has many outputs that overlap the text alike
	var order []key
	for _, c := range claims {
		if c.entry.Kind != record.Formatted || c.entry.Name == "" {
			continue
		}
		k := key{c.entry.Name, c.from, c.to}
		if best[k] == nil {
			order = append(order, k)
		}
		if best[k] == nil || c.entry.Sequence > best[k].entry.Sequence {
			best[k] = c
		}
	}
	for _, k := range order {
		claims = s.appendFormatClaims(claims, best[k])
	}
	return claims
}

// appendFormatClaims appends the claims of the format that has made a value, given the value's claim.
func (s *scene) appendFormatClaims(claims []*claim, value *claim) []*claim {
	formatted := latestBefore(value.passage.entries, s.moment)
	c := &claim{overlap: value.overlap, entry: formatted, format: s.constantsByValue[formatted.Name]}
	if c.format != nil {
		// The constant is judged as at the moment of the formatting, with the stack of that moment.
		then := scene{index: s.index, moment: formatted, callers: s.callersOf(formatted)}
		best := 0.0
		for _, k := range c.format.constants {
			var other claim
			if trust := then.trustConstant(&other, k); trust > best {
				best, c.constant = trust, k
			}
		}
	}
	if c.constant != nil {
		var now claim
		s.trustConstant(&now, c.constant)
		c.onStack = now.onStack
		c.strength = float64(c.len()*c.len()) * (onStackTrust + s.recency(formatted))
		if !c.text.SameCase(c.at, s.text, c.from, c.len()) {
			c.strength *= 0.3
		}
		return append(claims, c)
	}
	if s.valuesByKey[valueKey{kind: record.Value, text: formatted.Name}] != nil {
		return claims // the program has made the format, so its words have other sources
	}
	// The format is a library's, or was read from a file. So a source that has the same words is to win.
	for _, literal := range s.formatLiterals(c) {
		if letters := float64(s.text.Letters(literal.from, literal.to)); letters >= 3 && s.trimToWords(&literal.overlap) {
			claims = append(claims, &claim{overlap: literal.overlap, entry: formatted, strength: letters * letters * libraryTrust})
		}
	}
	return claims
}

// verb matches a verb of package fmt, or an escaped percent sign.
var verb = lazy.Regexp(`%[-+# 0-9.*\[\]]*[a-zA-Z%]`)

// A formatLiteral is a part of a format between two verbs, as it stands in a scene's text.
type formatLiteral struct {
	overlap
	offset int // of the overlap's first byte in the format
}

// formatLiterals returns the literal parts of the format of a claim's entry, as far as they lie in the claim.
func (s *scene) formatLiterals(c *claim) (literals []formatLiteral) {
	format, output := c.entry.Name, c.text
	verbs := append(verb().FindAllStringIndex(format, -1), []int{len(format), len(format)})
	next, start := 0, 0 // in the output, and in the format
	for _, v := range verbs {
		part := shown.Fold(format[start:v[0]], output.View)
		at := findLiteral(output, part.Folded, next, start == 0, v[0] == len(format))
		if at >= 0 {
			next = at + len(part.Folded)
			if from, to := max(at, c.at), min(next, c.end()); from < to {
				o := overlap{from: c.from + from - c.at, to: c.from + to - c.at, passage: c.passage, text: output, at: from}
				literals = append(literals, formatLiteral{o, start + part.Offset(from-at)})
			}
		}
		start = v[1]
	}
	return literals
}

// findLiteral returns where a literal part of a format stands in the output, from a position on, or -1.
func findLiteral(output *shown.Text, literal string, from int, isFirst, isLast bool) int {
	rest := output.Folded[from:]
	switch {
	case literal == "":
		return -1
	case isFirst && strings.HasPrefix(rest, literal):
		return from
	case isLast && strings.HasSuffix(rest, literal):
		return len(output.Folded) - len(literal)
	}
	for ; ; from++ {
		i := strings.Index(output.Folded[from:], literal)
		if i < 0 {
			return -1
		}
		from += i
		// A short literal may also be inside a word of an argument.
		if len(literal) > maxGramLen || output.IsBoundary(from) && output.IsBoundary(from+len(literal)) {
			return from
		}
	}
}

package answer

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file has the claims of the constants in the source.

// appendConstantClaims appends a claim for each constant that has the passage as its value, and may have been used.
func (s *scene) appendConstantClaims(o overlap, claims []*claim) []*claim {
	if !s.trimToWords(&o) || s.strength(&o, onStackTrust) == 0 {
		return claims
	}
	for _, k := range o.passage.constants {
		c := claim{overlap: o}
		if c.strength = s.strength(&o, s.trustConstant(&c, k)); c.strength > 0 {
			claims = append(claims, &c)
		}
	}
	return claims
}

// trustConstant makes c a claim of a constant, and returns the trust in it.
func (s *scene) trustConstant(c *claim, k *constant) float64 {
	c.constant = k
	c.entry = latestBefore(k.evaluations, s.moment)
	switch {
	case c.entry != nil && s.isInCallOnStack(k, c.entry):
		c.onStack = true
		return onStackTrust + s.recency(c.entry)
	case c.entry != nil:
		return evaluatedTrust + s.recency(c.entry)
	case k.tags != nil && c.text != nil:
		return s.trustTag(&c.overlap, k.tags, k.tagIndex)
	case k.unobserved:
		return unobservedTrust
	}
	return 0
}

// isInCallOnStack reports whether a constant, evaluated at an entry, is in a call that has led to the scene's text.
func (s *scene) isInCallOnStack(k *constant, evaluation *entry) bool {
	table := k.program.Table
	stack := s.Stack(evaluation)
	for at, function := range s.callers {
		// A call also contains the constants of a function literal among its arguments, but does not take them.
		if at.File != k.File || len(stack) == 0 || stack[0].Function != function {
			continue
		}
		if at.Line == k.Line { // the table does not list the calls of builtins, such as println and panic
			return true
		}
		for _, compiled := range table.Compiled(at) {
			if slices.ContainsFunc(table.Calls(compiled.File, compiled.Line), func(call *site.Call) bool { return call.Contains(k.Site) }) {
				return true
			}
		}
	}
	return false
}

// favourWholeLines strengthens the claim of a constant by the other words of the target that the constants of
// its line have. Many lines may have one word of a flag's help, but one line has them all.
func (s *scene) favourWholeLines(claims []*claim) {
	lines := make(map[site.Position][]*claim)
	for _, c := range claims {
		line := site.Position{File: c.constant.File, Line: c.constant.Line}
		lines[line] = append(lines[line], c)
	}
	total := s.weight(s.from, s.to)
	for _, onLine := range lines {
		slices.SortStableFunc(onLine, func(a, b *claim) int { return cmp.Compare(a.from, b.from) })
		covered, end := 0.0, 0
		for _, c := range onLine {
			covered += s.weight(max(c.from, end), c.to)
			end = max(end, c.to)
		}
		for _, c := range onLine {
			c.strength *= 1 + (covered-s.weight(c.from, c.to))/total
		}
	}
}

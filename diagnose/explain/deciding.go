package explain

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const (
	maxNearMisses = 4 // of each way
	maxDeciding   = 12
)

// findDeciding gives a report its near misses, and the turns at which those part from the failing runs.
func (s *search) findDeciding(report *Report) {
	for _, way := range s.condition {
		failing := s.inspect(way.Example())
		if failing == nil {
			return
		}
		misses := slices.Compact(s.neighbours(way))
		misses = misses[:min(len(misses), s.batch()/3)]
		partings, kept := make(map[turn]int), 0
		for i, r := range s.runAll(misses, true) {
			if r == nil || s.shows(r) || slices.ContainsFunc(report.NearMisses, func(m NearMiss) bool { return m.Input == misses[i] }) {
				continue
			}
			at := parting(failing.path, r.path)
			if partings[at.turn]++; partings[at.turn] == 1 && at.Branch != nil {
				s.deciding = append(s.deciding, at)
			}
			// One for each reason. Without a branch, the reasons cannot be told apart.
			if (partings[at.turn] == 1 || at.Branch == nil && partings[at.turn] == 2) && kept < max(2, maxNearMisses/len(s.condition)) {
				miss := NearMiss{Input: misses[i], Bytes: exactly(misses[i])}
				if r.ending != nil {
					miss.Ending = r.ending.String()
				}
				report.NearMisses, kept = append(report.NearMisses, miss), kept+1
			}
		}
		for _, step := range failing.path.steps {
			if t := s.tallies[step.turn]; t != nil && t.passed == 0 && !step.isTag() {
				s.deciding = append(s.deciding, step)
			}
		}
	}
}

// neighbours returns inputs that lie just outside a way, first those that miss a bound.
func (s *search) neighbours(way pattern.Sequence) []string {
	var bounds, others []string
	for n := range way.All() {
		switch {
		case n.Number != nil:
			for _, r := range n.Number.Ranges {
				if r.Low.Sign() > 0 {
					bounds = append(bounds, way.ExampleWith(n, n.Number.Spell(new(big.Int).Sub(r.Low, big.NewInt(1)))))
				}
				if r.High != nil {
					bounds = append(bounds, way.ExampleWith(n, n.Number.Spell(new(big.Int).Add(r.High, big.NewInt(1)))))
				}
			}
		case n.Min > 1:
			bounds = append(bounds, way.ExampleWith(n, strings.Repeat(n.Piece(), n.Min-1)))
		case n.Min == 1 && n.IsPlain():
			others = append(others, way.ExampleWith(n, ""))
		}
		if n.Max > max(1, n.Min) && n.Max < pattern.Unlimited {
			bounds = append(bounds, way.ExampleWith(n, strings.Repeat(cmp.Or(n.Piece(), "x"), n.Max+1)))
		}
		if n.IsPlain() && n.Set != s.All() {
			others = append(others, way.ExampleWith(n, strings.Repeat(n.Example, max(0, n.Min-1))+"x"))
		}
	}
	return append(bounds, others...)
}

// parting returns the first step of a failing run that a passing one lacks, or else the first that only that has.
func parting(failing, passing path) step {
	for _, pair := range [][2]path{{failing, passing}, {passing, failing}} {
		others := pair[1].turns()
		if i := slices.IndexFunc(pair[0].steps, func(s step) bool { return !others[s.turn] && !s.isTag() }); i >= 0 {
			return pair[0].steps[i]
		}
	}
	return step{}
}

// branches classes all turns.
func (s *search) branches() (all []*Branch) {
	deciding := make(map[turn]step)
	for _, step := range s.deciding {
		if _, known := deciding[step.turn]; !known && len(deciding) < maxDeciding {
			deciding[step.turn] = step
		}
	}
	for t := range s.tallies {
		if t.isTag() {
			continue
		}
		step, decides := deciding[t]
		b := &Branch{
			File: t.File, Line: t.Line, Column: t.Column, Expr: t.Expr, Case: t.Kind == site.Case, Outcome: t.outcome,
			Class: Both, Failed: s.tallies[t].failed, Passed: s.tallies[t].passed, Deciding: decides, Operands: step.operands(),
		}
		if b.Passed == 0 {
			b.Class = FailingOnly
		} else if b.Failed == 0 {
			b.Class = PassingOnly
		}
		all = append(all, b)
	}
	slices.SortFunc(all, func(a, b *Branch) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, one(b.Outcome)-one(a.Outcome))
	})
	return all
}

// operands returns those of the last evaluation, if all have had the outcome of the step.
func (s step) operands() (literals []string) {
	for i := 0; i < 2 && len(s.samples) > 0 && !s.mixed; i++ {
		last := s.samples[len(s.samples)-1]
		switch {
		case s.Kind == site.ComparesNumber && strings.Contains(s.Expr, "'") && uint64(last.Numbers[i]) < utf8.RuneSelf:
			literals = append(literals, strconv.QuoteRune(rune(last.Numbers[i])))
		case s.Kind == site.ComparesNumber:
			literals = append(literals, strconv.FormatInt(last.Numbers[i], 10))
		case last.Numbers[i] > agent.MaxOperand:
			literals = append(literals, strconv.Quote(operand(last, i))+"…")
		default:
			literals = append(literals, strconv.Quote(operand(last, i)))
		}
	}
	return literals
}

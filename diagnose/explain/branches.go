package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file lists the program's branches in the report. A branch is a condition, or the tag or a case of a
// switch. An outcome is a branch together with one result, true or false, and an [observation] says that one
// run has had an outcome. The [oracle] runs the program on inputs, and counts the outcomes of those runs.
//
// An outcome is deciding if only failing runs have it, or if a passing run diverges from a failing run there.

// maxDeciding is the most outcomes that a report marks as deciding.
const maxDeciding = 12

// reportBranches returns a [Branch] for each outcome that the oracle has counted, in the order of the source.
// It marks the first maxDeciding distinct outcomes in deciding. Only the marked outcomes can get Operands.
func (o *oracle) reportBranches(deciding []observation) (branches []*Branch) {
	marked := make(map[branchOutcome]observation)
	for _, seen := range deciding {
		if _, known := marked[seen.branchOutcome]; !known && len(marked) < maxDeciding {
			marked[seen.branchOutcome] = seen
		}
	}
	for outcome, stats := range o.outcomes {
		if outcome.isSwitchTag() {
			continue // A tag is neither true nor false. The cases of its switch are branches of their own.
		}
		seen, isDeciding := marked[outcome] // if not marked, seen is zero and has no operands
		branches = append(branches, &Branch{
			File:     outcome.branch.File,
			Line:     outcome.branch.Line,
			Column:   outcome.branch.Column,
			Expr:     outcome.branch.Expr,
			Case:     outcome.branch.Kind == site.Case,
			Outcome:  outcome.result,
			Class:    stats.class(),
			Failed:   stats.failed,
			Passed:   stats.passed,
			Deciding: isDeciding,
			Operands: seen.operandLiterals(),
		})
	}
	slices.SortFunc(branches, compareBranches)
	return branches
}

// class says on which kinds of run the outcome has occurred.
func (s *outcomeStats) class() Class {
	switch {
	case s.passed == 0:
		return FailingOnly
	case s.failed == 0:
		return PassingOnly
	}
	return Both
}

// compareBranches orders branches by their position, and at one position puts the outcome true first.
func compareBranches(a, b *Branch) int {
	byPosition := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	switch {
	case byPosition != 0 || a.Outcome == b.Outcome:
		return byPosition
	case a.Outcome:
		return -1
	}
	return 1
}

// operandLiterals returns the two operands of the branch's last evaluation, as Go literals. It returns nil if there
// is no sample, or if the run has had both results, since the last evaluation may then have had the other result.
func (seen observation) operandLiterals() []string {
	if len(seen.samples) == 0 || seen.bothResults {
		return nil
	}
	last := seen.samples[len(seen.samples)-1]
	return []string{operandLiteral(seen.branch, last, 0), operandLiteral(seen.branch, last, 1)}
}

// operandLiteral returns operand i of a sample as a Go literal. A number from 0 to 127 becomes a rune literal
// if the source of the branch has an apostrophe anywhere, which suggests that the branch compares characters.
// A text that was too long to record ends with an ellipsis.
func operandLiteral(b *site.Branch, sample branch.Sample, i int) string {
	number := sample.Numbers[i] // for a text, this is its length
	switch {
	case b.Kind == site.ComparesNumber && strings.Contains(b.Expr, "'") && uint64(number) < utf8.RuneSelf:
		return strconv.QuoteRune(rune(number))
	case b.Kind == site.ComparesNumber:
		return strconv.FormatInt(number, 10)
	case number > branch.MaxOperand:
		return strconv.Quote(textOperand(sample, i)) + "…"
	}
	return strconv.Quote(textOperand(sample, i))
}

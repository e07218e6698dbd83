package localize

// This file builds the "rtsearch find" command that pauses at a suspect.

import (
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/cmdline"
)

// findCommand returns the command that runs the witness of a suspect, and pauses at the suspect. For a
// statement its query is empty. For an external call, the query tells that call from others on the same line.
func (s *spectrum) findCommand(t *tally) *cmdline.Line {
	options := s.config.Options
	dir, _ := filepath.Abs(options.Dir) // if this fails, the suspect's path stays absolute
	line := cmdline.NewSpaced("find").Add("--test").Flag("--scope", options.Scope...)
	line.FlagIfSet("--tags", options.Tags).FlagIfSet("--ldflags", options.LDFlags)
	line.Switch("--race", options.Race).At(dir, t.File, t.Line)

	witness := t.witness.recorded
	earlier := s.earlierSubtests(t)
	var q query.Query
	if t.shape != nil {
		others := s.otherTextsFromLine(t, append(earlier, witness))
		q = distinguishingQuery(t.firstCall.Text, t.shape.Fixed, others)
	}
	binary := t.witness.pkg.Binary
	testArgs := slices.Concat(binary.Args, s.config.Args, []string{"-test.run", witness.Pattern(earlier...)})
	return line.Switch("-E", q.Regexp).Text(q.Text).Add(binary.Pattern).ProgramArgs(testArgs...)
}

// maxEarlierSubtests is the most earlier subtests that the command runs. A few subtests may be steps that build on
// each other. More than this are taken for the independent cases of a table, and the witness then runs alone.
const maxEarlierSubtests = 8

// earlierSubtests returns the subtests to run before the witness of a suspect, because the witness may depend on
// them. It leaves out the subtests that reach the suspect too, since the command would pause in those first.
func (s *spectrum) earlierSubtests(t *tally) []*suite.Test {
	reachesSuspect := func(subtest *suite.Test) bool {
		if t.shape == nil {
			return subtest.Reaches(t.statement)
		}
		return slices.ContainsFunc(subtest.ExternalCalls(), func(call *suite.ExternalCall) bool {
			return t.isOnLineOf(call) && s.hasShapeOf(t, call)
		})
	}
	return slices.DeleteFunc(t.witness.recorded.EarlierSubtests(maxEarlierSubtests), reachesSuspect)
}

// isOnLineOf reports whether the suspect is on the line that has made an external call.
func (t *tally) isOnLineOf(call *suite.ExternalCall) bool {
	return call.Site != nil && call.Site.File == t.File && call.Site.Line == t.Line
}

// hasShapeOf reports whether an external call has the same shape as a suspect.
func (s *spectrum) hasShapeOf(t *tally, call *suite.ExternalCall) bool {
	return s.cachedShape(t.witness, call).Key == t.shape.Key
}

// otherTextsFromLine returns the texts of the external calls that the given tests
// make from the line of a suspect, and that have other shapes than the suspect.
func (s *spectrum) otherTextsFromLine(t *tally, tests []*suite.Test) (texts []string) {
	const maxTexts = 200
	for _, test := range tests {
		for _, call := range test.ExternalCalls() {
			if len(texts) < maxTexts && t.isOnLineOf(call) && !s.hasShapeOf(t, call) {
				texts = append(texts, call.Text)
			}
		}
	}
	return texts
}

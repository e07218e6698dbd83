package mutate

// A test that fails with no mutant cannot tell anything about a mutant. This file excludes such tests, takes back
// their kills, and remembers the flaky tests for later campaigns.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A testDefect is a reason why a test's failures say nothing about a mutant.
type testDefect int32

const (
	noDefect testDefect = iota
	flaky               // the test both passes and fails with no mutant
	broken              // the test has passed with no mutant, and has always failed since some point
)

// errDefectiveTest ends a round of the [scheduler], which can then exclude the test that was given a defect.
var errDefectiveTest = errors.New("a test has failed with no mutant")

// setDefect marks a test, so that the scheduler excludes it before the next round.
func (t *topLevelTest) setDefect(defect testDefect) { t.defect.Store(int32(defect)) }

// withoutExcluded returns the tests that may kill mutants.
func withoutExcluded(tests []*topLevelTest) []*topLevelTest {
	return slices.DeleteFunc(slices.Clone(tests), func(t *topLevelTest) bool { return t.excluded })
}

// flakyEntry returns the journal's entry which says that a test is flaky.
// Like the result of a mutant, the entry holds until the code that the test runs has changed.
func (p *testPackage) flakyEntry(t *topLevelTest) journalEntry {
	return journalEntry{
		ID:         p.binary.ImportPath + " " + t.name,
		Flaky:      true,
		UsedDigest: digestOf(p.sharedDigest, t.digest),
		FullDigest: p.fullDigest,
	}
}

// recallFlakyTests marks the tests that the journal knows to be flaky.
// With [Config.Fresh], it cancels those entries of the journal instead.
func (s *scheduler) recallFlakyTests() {
	for _, pkg := range s.packages {
		for _, t := range pkg.testsAndMain() {
			current := pkg.flakyEntry(t)
			earlier, known := s.journal.earlier[current.ID]
			switch {
			case !known:
			case s.config.Fresh:
				s.journal.add(journalEntry{ID: current.ID, Flaky: true}) // with no digests, it never holds
			case earlier.UsedDigest == current.UsedDigest || earlier.FullDigest == current.FullDigest:
				t.setDefect(flaky)
			}
		}
	}
}

// excludeDefectiveTests excludes each test that has been given a defect since the last call. It names the test in
// the report, keeps it out of later runs, and revokes its kills. No test may be running.
func (s *scheduler) excludeDefectiveTests() {
	for _, pkg := range s.packages {
		for _, t := range pkg.testsAndMain() {
			defect := testDefect(t.defect.Load())
			if defect == noDefect || t.excluded {
				continue
			}
			t.excluded = true
			pkg.controls.clear()
			name := pkg.fullName(t)
			s.report.Flaky = append(s.report.Flaky, name)
			s.revokeKills(func(m *Mutant) bool { return m.Killer == name })
			if defect == broken {
				// The journal gets no entry, since the test may work again in the next campaign.
				s.report.warn("%s of %s has passed and then kept failing with no mutant, so it kills nothing; "+
					"a mutant may have spoilt its database, or it needs a flaky test", name.Test, name.Package)
				continue
			}
			s.report.warn("%s of %s is flaky: it both passes and fails with no mutant, so it kills nothing",
				name.Test, name.Package)
			s.journal.add(pkg.flakyEntry(t))
		}
	}
}

// nameExcludedTests gives a survivor a reason that names the excluded tests which reach it, if there are any.
// It leaves an existing reason as it is.
func (m *Mutant) nameExcludedTests() {
	if m.Status != Survived || m.Reason != "" {
		return
	}
	var names []string
	for _, r := range m.reach {
		for _, t := range r.affectedTests() {
			if t.excluded {
				names = append(names, t.name)
			}
		}
	}
	if len(names) > 0 {
		m.Reason = flakyReason(names...)
	}
}

// flakyReason returns the [Result.Reason] of a survivor that the named flaky tests reach.
func flakyReason(names ...string) string {
	return fmt.Sprintf("the flaky %s cannot kill it", abridge(names))
}

// abridge joins the first few names with commas, and adds "…" if there are more.
func abridge(names []string) string {
	const maxNames = 5
	if len(names) > maxNames {
		return strings.Join(names[:maxNames], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}

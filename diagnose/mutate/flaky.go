package mutate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A flaw is a reason why a test's failures say nothing about a mutant.
type flaw int32

const (
	sound        flaw = iota
	intermittent      // it both passes and fails with no mutant
	broken            // it has passed with no mutant, and fails ever since
)

// errFlawed ends a round, so that the flaw of a test can take effect.
var errFlawed = errors.New("a test has failed with no mutant")

// trusted returns the tests that can kill.
func trusted(tests []*test) []*test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.barred })
}

func (s *subject) nameOf(t *test) TestName { return TestName{s.binary.ImportPath, t.name} }

// flakyEntry returns the journal's record that a test is flaky. As a result does, it holds until what the test runs has changed.
func (s *subject) flakyEntry(t *test) entry {
	return entry{ID: s.binary.ImportPath + " " + t.name, Flaky: true, Basis: sumOf(s.sum, t.sum), Total: s.total}
}

// recallFlaky takes over the tests that earlier runs have found to be flaky. A fresh run drops those records.
func (s *schedule) recallFlaky() {
	for _, subject := range s.subjects {
		for _, t := range subject.withOutside() {
			current := subject.flakyEntry(t)
			switch earlier, known := s.journal.entries[current.ID]; {
			case !known:
			case s.Fresh:
				s.journal.add(entry{ID: current.ID, Flaky: true})
			case earlier.Basis == current.Basis || earlier.Total == current.Total:
				t.flaw.Store(int32(intermittent))
			}
		}
	}
}

// barFlawed names the tests whose flaws have come to light, keeps them from later runs, and voids their kills.
func (s *schedule) barFlawed() {
	for _, subject := range s.subjects {
		for _, t := range subject.withOutside() {
			found, name := flaw(t.flaw.Load()), subject.nameOf(t)
			if found == sound || t.barred {
				continue
			}
			t.barred = true
			subject.controls.forget()
			s.report.Flaky = append(s.report.Flaky, name)
			s.voidKills(func(m *Mutant) bool { return m.Killer == name })
			if found == broken {
				s.report.warn("%s of %s has passed and then kept failing with no mutant, so it kills nothing; a mutant may have spoilt its database, or it needs a flaky test", t.name, name.Package)
				continue
			}
			s.report.warn("%s of %s is flaky: it both passes and fails with no mutant, so it kills nothing", t.name, name.Package)
			s.journal.add(subject.flakyEntry(t))
		}
	}
}

// explainSurvival gives a survivor that flaky tests reach their names as its reason.
func (m *Mutant) explainSurvival() {
	var names []string
	for _, r := range m.reach {
		for _, t := range r.tests() {
			if t.barred {
				names = append(names, t.name)
			}
		}
	}
	if m.Status == Survived && m.Reason == "" && len(names) > 0 {
		m.Reason = fmt.Sprintf("the flaky %s cannot kill it", abridge(names))
	}
}

// voidFlakyKills takes back the kills of one shard by a test that another shard has found to be flaky.
func (r *Report) voidFlakyKills() {
	for i, m := range r.Mutants {
		if !slices.Contains(r.Flaky, m.Killer) {
			continue
		}
		voided := *m
		voided.Result = Result{Status: Survived, Reason: fmt.Sprintf("the flaky %s cannot kill it", m.Killer.Test)}
		if m.Tests > 1 {
			voided.Reason += ", and the tests after that one have not been tried"
		}
		r.Mutants[i] = &voided
	}
}

// abridge lists the first few of some names.
func abridge(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return strings.Join(names, ", ")
}

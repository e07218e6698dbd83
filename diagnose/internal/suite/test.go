package suite

import (
	"iter"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Verdict says how a test has ended.
type Verdict string

// These are the verdicts.
const (
	Passed   Verdict = "passed"
	Skipped  Verdict = "skipped"
	Failed   Verdict = "failed"
	Panicked Verdict = "panicked" // also stands for a fatal error or a signal
	Exited   Verdict = "exited"
	Hung     Verdict = "hung"

	unfinished Verdict = "" // the process ended before the test did
)

// Failing reports whether the verdict counts as a failure.
func (v Verdict) Failing() bool { return v == Failed || v.endsProcess() }

// endsProcess reports whether a test with this verdict has taken its process with it.
func (v Verdict) endsProcess() bool { return v == Panicked || v == Exited || v == Hung }

// A Test is one run of a test, a subtest or an example.
type Test struct {
	Name    string
	Verdict Verdict
	// RerunVerdict is the verdict of a later run. It is set only if one of the two runs has passed
	// and the other has failed.
	RerunVerdict Verdict
	Duration     time.Duration

	id       testID
	parent   *Test // from the same process; nil for a top-level test
	subtests []*Test
	reached  []byte // a bit for each of [Runner.Statements]
	calls    []*ExternalCall
}

// A testID is the same for the runs of one test in different processes. The name alone is not enough,
// because two tests of one process can share it, as when TestMain runs all tests twice.
type testID struct {
	name       string
	repetition int // how often the top-level test has run, or been skipped, before
}

// An ExternalCall is SQL that a test has sent, an HTTP request that it has made, or a path that it has opened.
type ExternalCall struct {
	Backend   rt.Backend
	Text      string     // the SQL, the request's method and URL, or the path
	Driver    string     // the import path of the SQL driver
	Arguments []string   // the arguments of the SQL, as literals
	Site      *site.Site // the innermost call in scope; nil if no code in scope was on the stack
}

// IsTopLevel reports whether t is not a subtest.
func (t *Test) IsTopLevel() bool { return t.parent == nil }

// TopLevelName returns the name of the top-level test that t is, or is a part of.
func (t *Test) TopLevelName() string { return t.topLevel().Name }

func (t *Test) topLevel() *Test {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

// Pattern returns the value of -test.run that selects t, and the given subtests of its parent.
func (t *Test) Pattern(siblings ...*Test) string {
	parts := strings.Split(regexp.QuoteMeta(t.Name), "/")
	if len(siblings) > 0 {
		var names []string
		for _, s := range siblings {
			names = append(names, regexp.QuoteMeta(path.Base(s.Name)))
		}
		last := len(parts) - 1
		parts[last] = "(" + strings.Join(append(names, parts[last]), "|") + ")"
	}
	return "^" + strings.Join(parts, "$/^") + "$"
}

// TopLevelPattern returns the value of -test.run or -test.skip that selects the named top-level tests.
func TopLevelPattern(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, regexp.QuoteMeta(name))
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

// EarlierSubtests returns the subtests of t's parent that began before t, and passed or failed
// without ending the process. t may depend on what they have done. If more than limit subtests began
// before t, the result is empty.
func (t *Test) EarlierSubtests(limit int) []*Test {
	if t.parent == nil {
		return nil
	}
	siblings := t.parent.subtests
	index := slices.Index(siblings[:min(len(siblings), limit+1)], t)
	var earlier []*Test
	for _, s := range siblings[:max(0, index)] {
		// Names can hold slashes, but a Pattern can vary only the last part of a name.
		if (s.Verdict == Passed || s.Verdict == Failed) && path.Dir(s.Name) == path.Dir(t.Name) {
			earlier = append(earlier, s)
		}
	}
	return earlier
}

// contributors yields the tests that do a part of t's work: its ancestors, which set it up, t itself,
// and all subtests below it.
func (t *Test) contributors(yield func(*Test) bool) {
	for ancestor := t.parent; ancestor != nil; ancestor = ancestor.parent {
		if !yield(ancestor) {
			return
		}
	}
	queue := []*Test{t}
	for len(queue) > 0 && yield(queue[0]) {
		queue = append(queue[1:], queue[0].subtests...)
	}
}

// Reached yields the index in [Runner.Statements] of each statement that ran for t, its ancestors or its subtests.
func (t *Test) Reached() iter.Seq[int] {
	union := make([]byte, len(t.reached))
	for contributor := range t.contributors {
		for i, mask := range contributor.reached {
			union[i] |= mask
		}
	}
	return func(yield func(int) bool) {
		for i, mask := range union {
			for ; mask != 0; mask &= mask - 1 {
				if !yield(8*i + bits.TrailingZeros8(mask)) {
					return
				}
			}
		}
	}
}

// Reaches reports whether [Test.Reached] yields the given index.
func (t *Test) Reaches(statement int) bool {
	for contributor := range t.contributors {
		if contributor.reached[statement/8]&(1<<(statement%8)) != 0 {
			return true
		}
	}
	return false
}

// ExternalCalls returns the calls that were made for t, its ancestors or its subtests. Equal calls may
// be listed more than once.
func (t *Test) ExternalCalls() []*ExternalCall {
	var calls []*ExternalCall
	for contributor := range t.contributors {
		calls = append(calls, contributor.calls...)
	}
	return calls
}

package suite

import (
	"iter"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Verdict says how a test has ended.
type Verdict string

// The verdicts. One that is empty belongs to a test that another one's crash has cut short.
const (
	Passed   Verdict = "passed"
	Skipped  Verdict = "skipped"
	Failed   Verdict = "failed"
	Panicked Verdict = "panicked" // or met a fatal error, or a signal
	Exited   Verdict = "exited"
	Hung     Verdict = "hung"
)

// Failing reports whether v counts as a failure.
func (v Verdict) Failing() bool { return v == Failed || v.fatal() }

// fatal reports whether a test has taken its process with it.
func (v Verdict) fatal() bool { return v == Panicked || v == Exited || v == Hung }

// A Test is one run of a test, a subtest or an example.
type Test struct {
	Name    string
	Verdict Verdict
	// Changed is the verdict of another run, if one of the two has failed and the other has passed.
	Changed Verdict
	Took    time.Duration

	id       identity
	parent   *Test // of the same process; nil at the top
	children []*Test
	reached  []byte // a bit for each of [Result.Statements]
	commands []*Command
}

// An identity is the same for the runs of one test in different processes. Two
// tests of one process can have the same name, as when TestMain runs them all twice.
type identity struct {
	name string
	turn int // of its top-level test
}

// Pattern returns the value of -test.run that selects t, and some of its siblings.
func (t *Test) Pattern(siblings ...*Test) string {
	parts := strings.Split(regexp.QuoteMeta(t.Name), "/")
	if last := len(parts) - 1; len(siblings) > 0 {
		var names []string
		for _, s := range siblings {
			names = append(names, regexp.QuoteMeta(path.Base(s.Name)))
		}
		parts[last] = "(" + strings.Join(append(names, parts[last]), "|") + ")"
	}
	return "^" + strings.Join(parts, "$/^") + "$"
}

// Elders returns the subtests of t's parent that have run before it and left the process alive.
// It may count on them. If there are more than so many, it returns none.
func (t *Test) Elders(most int) (elders []*Test) {
	if t.parent == nil {
		return nil
	}
	first := t.parent.children[:min(len(t.parent.children), most+1)]
	for _, s := range first[:max(0, slices.Index(first, t))] {
		if (s.Verdict == Passed || s.Verdict == Failed) && path.Dir(s.Name) == path.Dir(t.Name) {
			elders = append(elders, s)
		}
	}
	return elders
}

// A Command is SQL that a test has sent, a request that it has made, or a path that it has opened.
type Command struct {
	Medium    agent.Medium
	Text      string
	Driver    string     // the import path of the SQL driver
	Arguments []string   // as literals
	Call      *site.Site // the innermost in scope; nil if there is none
}

// kin yields the tests that do a part of t's work: itself, those that set it up, and its subtests.
func (t *Test) kin(yield func(*Test) bool) {
	for above := t.parent; above != nil; above = above.parent {
		if !yield(above) {
			return
		}
	}
	for queue := []*Test{t}; len(queue) > 0 && yield(queue[0]); {
		queue = append(queue[1:], queue[0].children...)
	}
}

// Reached yields the index in [Result.Statements] of each statement that ran for t.
func (t *Test) Reached() iter.Seq[int] {
	all := make([]byte, len(t.reached))
	for member := range t.kin {
		for i, word := range member.reached {
			all[i] |= word
		}
	}
	return func(yield func(int) bool) {
		for i, word := range all {
			for ; word != 0; word &= word - 1 {
				if !yield(8*i + bits.TrailingZeros8(word)) {
					return
				}
			}
		}
	}
}

// Reaches reports whether a statement ran for t.
func (t *Test) Reaches(statement int) bool {
	for member := range t.kin {
		if member.reached[statement/8]&(1<<(statement%8)) != 0 {
			return true
		}
	}
	return false
}

// Commands returns those that were sent for t. Some may come more than once.
func (t *Test) Commands() (all []*Command) {
	for member := range t.kin {
		all = append(all, member.commands...)
	}
	return all
}

// IsTop reports whether t is no subtest.
func (t *Test) IsTop() bool { return t.parent == nil }

// TopName returns the name of the top-level test that t is a part of.
func (t *Test) TopName() string { return t.top().Name }

func (t *Test) top() *Test {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

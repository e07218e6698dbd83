package suite

import (
	"iter"
	"math/bits"
	"regexp"
	"strings"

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

// Pattern returns the value of -test.run that selects t.
func (t *Test) Pattern() string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name), "/", "$/^") + "$"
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

// Commands returns those that were sent for t. Some may come more than once.
func (t *Test) Commands() (all []*Command) {
	for member := range t.kin {
		all = append(all, member.commands...)
	}
	return all
}

func (t *Test) top() *Test {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

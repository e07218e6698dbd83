package explain

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A lab says which inputs fail, and keeps account of their runs. One goroutine uses it.
// Once it has ended, no input fails, so all that asks it stops where it is.
type lab struct {
	*program
	ctx   context.Context // of the stage
	stage string
	err   error

	failure *Failure
	usual   map[string]bool // the matches that do not count
	printed bool            // the text of a match is in the output
	timeout time.Duration
	steps   uint64                // if set, how many branches a short input may evaluate
	stalls  map[*site.Branch]bool // whether a run that has met those two at a branch really hangs
	width   int                   // how many run at once

	runs    int
	spent   time.Duration
	known   map[[sha256.Size]byte]bool // whether each input fails
	tallies map[turn]*tally
	novel   []string // inputs that have taken a new step, and have not been explored
}

// A tally counts the runs that have taken a turn.
type tally struct {
	failed, passed int
	magnitudes     uint64 // a bit for each that has been seen
}

func newLab(p *program) *lab {
	return &lab{
		program: p, timeout: p.Timeout, width: p.Parallel,
		usual: make(map[string]bool), stalls: make(map[*site.Branch]bool), known: make(map[[sha256.Size]byte]bool), tallies: make(map[turn]*tally),
	}
}

func (l *lab) ended() bool { return l.ctx.Err() != nil || l.err != nil }

// isSlow reports whether there is only time for a few thousand runs.
func (l *lab) isSlow() bool { return l.spent*5000/time.Duration(max(1, l.runs*l.width)) > l.Budget }

// batch is how many inputs are run between two looks at the results.
func (l *lab) batch() int {
	if l.isSlow() {
		return 30
	}
	return 150
}

// runAll returns nil for an input that it has not run.
func (l *lab) runAll(inputs []string, detailed bool) []*run {
	runs := make([]*run, len(inputs))
	var group errgroup.Group
	group.SetLimit(l.width)
	for i, input := range inputs {
		if !l.ended() {
			group.Go(func() (err error) {
				if runs[i], err = l.run(l.ctx, trial{input, l.timeout, l.steps * uint64(1+len(input)/100), detailed}); errors.Is(err, errUndeliverable) && input != l.Input.Text {
					return nil
				}
				return err
			})
		}
	}
	if err := group.Wait(); l.ctx.Err() == nil && l.err == nil {
		l.err = err
	}
	for i, r := range runs {
		if r != nil {
			l.runs, l.spent = l.runs+1, l.spent+r.took
			l.review(inputs[i], r)
		}
	}
	if l.Progress != nil {
		l.Progress(Progress{l.stage, l.runs})
	}
	return runs
}

// inspect returns a detailed run, or nil.
func (l *lab) inspect(input string) *run { return l.runAll([]string{input}, true)[0] }

func (l *lab) isKnown(input string) bool {
	_, known := l.known[sha256.Sum256([]byte(input))]
	return known
}

func (l *lab) fails(input string) bool { return l.whichFail([]string{input})[0] }

func (l *lab) allFail(inputs ...string) bool { return !slices.Contains(l.whichFail(inputs), false) }

// whichFail runs the inputs that it does not know yet.
func (l *lab) whichFail(inputs []string) []bool {
	var fresh []string
	for _, input := range inputs {
		if !l.isKnown(input) && !slices.Contains(fresh, input) {
			fresh = append(fresh, input)
		}
	}
	for i, r := range l.runAll(fresh, false) {
		if r != nil {
			l.record(fresh[i], r)
		}
	}
	verdicts := make([]bool, len(inputs))
	for i, input := range inputs {
		verdicts[i] = l.known[sha256.Sum256([]byte(input))]
	}
	return verdicts
}

func (l *lab) record(input string, r *run) {
	fails, novel := l.shows(r), false
	l.known[sha256.Sum256([]byte(input))] = fails
	for _, s := range r.path.steps {
		t := l.tallies[s.turn]
		if t == nil {
			t = new(tally)
			l.tallies[s.turn] = t
		}
		if fails {
			t.failed++
		} else {
			t.passed++
		}
		// How often matters for a count or a depth, but each long input would be novel.
		if bit := uint64(1) << min(s.magnitude, 6); t.magnitudes&bit == 0 {
			t.magnitudes, novel = t.magnitudes|bit, true
		}
	}
	if novel && len(input) <= maxExplored {
		l.novel = append(l.novel, input)
	}
}

// confirms runs an input once more, and goes by that. A busy machine can make a run seem to hang.
func (l *lab) confirms(input string, fails bool) bool {
	r := l.runAll([]string{input}, false)[0]
	if r != nil {
		l.known[sha256.Sum256([]byte(input))] = l.shows(r)
	}
	return r != nil && l.shows(r) == fails
}

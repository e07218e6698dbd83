package explain

import (
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Thousands of runs cannot each wait for the whole timeout. So when the failure
// is a hang, they have short limits, and only a few check that those are right.

func hangs(f *Failure) bool { return f != nil && f.Kind == crash.Hang }

// manySteps is more branches than most runs evaluate.
const manySteps = 100_000

// stall returns the branch that a run has looped on, or else the last that it has evaluated.
func (r *run) stall() *site.Branch {
	busiest := step{turn: turn{Branch: r.path.latest}}
	for _, s := range r.path.steps {
		if r.steps > manySteps && s.magnitude > busiest.magnitude+1 {
			busiest = s
		}
	}
	return busiest.Branch
}

// review clears the ending of a run that has met the short limits where the program is only slow.
func (l *lab) review(input string, r *run) {
	if l.steps == 0 || !hangs(r.ending) {
		return
	}
	stuck, known := l.stalls[r.stall()]
	if !known {
		patient, err := l.run(l.ctx, trial{input: input, timeout: l.Timeout})
		stuck = err == nil && hangs(patient.ending)
		if err == nil && (!stuck || patient.stall() == r.stall()) { // or else a busy machine has held it up on its way
			l.stalls[r.stall()] = stuck
		}
	}
	if !stuck {
		r.ending = nil
	}
}

// isOnlySlow reports whether an input that has met the short limits of a hang ends within the whole timeout. If so, those are lifted.
func (l *lab) isOnlySlow(input string) bool {
	if !hangs(l.failure) || l.ended() {
		return false
	}
	timeout, steps := l.timeout, l.steps
	if l.timeout, l.steps = l.Timeout, 0; l.confirms(input, false) {
		clear(l.known)
		return true
	}
	l.timeout, l.steps = timeout, steps
	return false
}

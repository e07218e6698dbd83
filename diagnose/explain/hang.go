package explain

import "github.com/rtsearch/rtsearch/instrument/site"

// Thousands of runs cannot each wait for the whole timeout. So when the failure is a hang, runs get short limits
// on their time and on the number of branches that they evaluate. A few runs with the whole timeout check that
// those limits do not take a slow run for a hang.

// manyEvaluations is more evaluations of branches than most runs make.
const manyEvaluations = 100_000

// setShortLimits chooses limits that are a generous multiple of what the baseline inputs need.
// The first run must be a hang.
func (o *oracle) setShortLimits(first *runResult, baselines []*runResult) {
	quickest := first.duration
	var mostEvaluations uint64
	for _, result := range baselines {
		quickest = min(quickest, result.duration)
		if !result.ending.isHang() {
			mostEvaluations = max(mostEvaluations, result.evaluations)
		}
	}
	o.timeout = min(o.config.Timeout, o.hangTimeoutSlack+8*quickest)
	o.maxEvaluations = manyEvaluations + 20*mostEvaluations
	o.reallyHangs[first.stalledBranch()] = true
}

// stalledBranch returns the branch at which a run that has reached a limit was stuck: a branch of the loop that
// it was spinning in, or else the last branch that it has evaluated. It returns nil if there is no such branch.
func (r *runResult) stalledBranch() *site.Branch {
	stalled := r.coverage.lastBranch
	if r.evaluations <= manyEvaluations {
		return stalled
	}
	countBits := 0
	for _, seen := range r.coverage.observations {
		// The branches of one loop have nearly equal counts. The margin makes every run choose the first of them.
		if seen.countBits > countBits+1 {
			stalled = seen.branch
			countBits = seen.countBits
		}
	}
	return stalled
}

// clearFalseHang clears the ending of a run that has reached the short limits at a branch where the program is
// only slow. To find that out, it gives the whole timeout to the first input that stalls at each branch.
func (o *oracle) clearFalseHang(input string, result *runResult) {
	if o.maxEvaluations == 0 || !result.ending.isHang() {
		return
	}
	branch := result.stalledBranch()
	hangs, known := o.reallyHangs[branch]
	if !known {
		full, err := o.program.run(o.ctx, runRequest{input: input, timeout: o.config.Timeout})
		hangs = err == nil && full.ending.isHang()
		// If the full run hangs at another branch, then a busy machine has held up the short run on its way there.
		// That says nothing about this branch.
		if err == nil && (!hangs || full.stalledBranch() == branch) {
			o.reallyHangs[branch] = hangs
		}
	}
	if !hangs {
		result.ending = nil
	}
}

// dropShortLimitsIfOnlySlow gives the whole timeout to an input that has seemed to hang. If the input then passes,
// the short limits are wrong for this program. In that case the oracle gives them up, forgets its answers, and
// reports true.
func (o *oracle) dropShortLimitsIfOnlySlow(input string) bool {
	if !o.failure.isHang() || o.stopped() {
		return false
	}
	shortTimeout, shortEvaluations := o.timeout, o.maxEvaluations
	o.timeout = o.config.Timeout
	o.maxEvaluations = 0
	if o.confirm(input, false) {
		clear(o.answers)
		return true
	}
	o.timeout = shortTimeout
	o.maxEvaluations = shortEvaluations
	return false
}

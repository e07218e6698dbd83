package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A loop may hand a library a node of a huge tree at each turn, and each walk would then use up its whole
// budget. So a site that often does so gets a small budget for a while. A value that fits the budget never counts.

const (
	maxCutWalks = 100 // how many walks of one site can run out of their budget within a period, before the site is busy
	busyPeriod  = 1e9 // in nanoseconds
	busyBudget  = 24  // how many values a walk of a busy site visits
)

// A walkRate counts the walks that have run out of their budget. Goroutines race for it, which only blurs the count.
type walkRate struct {
	since int64 // the time of the first of those walks
	count int
}

// walkRates is indexed by a hash of the site. Sites that collide share their count.
var walkRates [1 << 12]walkRate

func walkRateOf(site uint64) *walkRate { return &walkRates[rt.Mix(0, site)%uint64(len(walkRates))] }

// budget returns how many values the next walk may visit. A search with no shortcuts always has the whole budget.
func (r *walkRate) budget() int {
	if r.count < maxCutWalks || !state.Query.Shortcuts.Enabled {
		return MaxFieldValues
	}
	if uint64(rt.Now()-r.since) < busyPeriod {
		return busyBudget
	}
	r.count = 0
	return MaxFieldValues
}

// noteCut counts a walk that has run out of its budget.
func (r *walkRate) noteCut() {
	if r.count == 0 {
		r.since = rt.Now()
	}
	if r.count < maxCutWalks {
		r.count++
	}
}

package sandbox

// This file keeps the processes of a run in job objects.

import (
	"slices"

	"github.com/rtsearch/rtsearch/internal/job"
)

// A processGroup holds a process that was started for the run, and all its descendants.
type processGroup struct{ job *job.Job }

func (g processGroup) kill() { g.job.Kill() }

func (g processGroup) close() { g.job.Release() }

// recordLeader records a process that was started for the current run, and has started no other yet.
// If that fails, the process counts as foreign, which only leads to more refusals. The caller holds b.mu.
func (b *Box) recordLeader(pid int) {
	if j, err := job.Of(pid); err == nil {
		j.ForbidBreakaway()
		b.run.groups = append(b.run.groups, processGroup{j})
	}
}

// belongsToRun reports whether the process target is of the sender's run. The caller holds b.mu.
func (b *Box) belongsToRun(sender, target int) bool {
	return target == sender || slices.ContainsFunc(b.run.groups, func(g processGroup) bool {
		return slices.Contains(g.job.Members(), target)
	})
}

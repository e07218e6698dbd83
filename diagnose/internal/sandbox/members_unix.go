//go:build unix

package sandbox

// This file finds the processes of a run in the system's table of processes.

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// leadersWith returns the ids of the processes and groups whose trees make up the current run, in the sense of
// package child. The list includes pid, which the caller knows to be of the run. The caller holds b.mu.
func (b *Box) leadersWith(pid int) []int {
	leaders := append(slices.Clone(b.run.leaders), pid)
	for _, g := range b.run.groups {
		if g.hasMembers() {
			leaders = append(leaders, g.id)
		}
	}
	return leaders
}

// belongsToRun reports whether the target of a signal is a process or a group of the sender's run.
func (b *Box) belongsToRun(sender, target int) bool {
	processOrLeader := max(target, -target)
	if b.run.callers[processOrLeader] || child.InTrees(target, b.leadersWith(sender)) {
		return true
	}
	// The hooks do not see a group being made, but an orphan still has the environment of the box.
	return !b.confiner.supervises() && child.HasVariable(target, "TMPDIR="+b.TempDir())
}

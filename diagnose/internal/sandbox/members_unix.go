//go:build unix

package sandbox

// This file finds the processes of a run in the system's table of processes.

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// recordLeader records a process that was started for the current run.
// Its descendants belong to the run too. The caller holds b.mu.
func (b *Box) recordLeader(pid int) {
	if !slices.Contains(b.run.leaders, pid) {
		b.run.leaders = append(b.run.leaders, pid)
	}
}

// recordGroup records a process group that the current run is about to make. The caller holds b.mu.
func (b *Box) recordGroup(group processGroup) {
	// Each group takes a file descriptor, so the groups that have ended are dropped.
	// An empty group whose leader exists is kept, because it may not have begun yet.
	var kept []processGroup
	for _, g := range b.run.groups {
		if g.hasMembers() || canSignal(g.id) {
			kept = append(kept, g)
		} else {
			g.close()
		}
	}
	b.run.groups = append(kept, group)
}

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

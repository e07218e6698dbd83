package sandbox

// This file keeps track of the processes that belong to a run, and decides on signals.

import (
	"fmt"
	"slices"
	"syscall"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/internal/permit"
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

// killGroups kills the process groups that the current run has made. The box has to do that,
// because whoever has started the program knows only the program's own group. The caller holds b.mu.
func (b *Box) killGroups() {
	for _, g := range b.run.groups {
		g.kill()
		g.close()
	}
	b.run.groups = nil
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

// checkSignal decides whether the process sender may send a signal. As for kill(2), the target is a process's
// id, a group's negated id, 0 for the sender's own group, or -1 for all processes. The caller holds b.mu.
func (b *Box) checkSignal(sender, target int) decision {
	if target == 0 || target == sender {
		return proceed
	}
	if !canSignal(target) {
		return proceed // the kernel fails the call
	}
	if target != -1 && b.belongsToRun(sender, target) {
		return proceed
	}
	b.recordRefusal(permit.Refusal{Kind: permit.Signal, Target: fmt.Sprint("process ", target)})
	return syscall.EPERM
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

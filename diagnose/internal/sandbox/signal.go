package sandbox

// This file keeps track of the processes that belong to a run, and decides on signals.

import (
	"fmt"
	"slices"
	"syscall"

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

package sandbox

import (
	"fmt"
	"slices"
	"syscall"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// noteLeader records a process of this run. Its descendants belong to the run too. The lock is held.
func (b *Box) noteLeader(pid int) {
	if !slices.Contains(b.run.leaders, pid) {
		b.run.leaders = append(b.run.leaders, pid)
	}
}

// noteGroup records a group that this run is about to make. The lock is held.
func (b *Box) noteGroup(made group) {
	// Each group takes a descriptor, so forget the ones that have ended. One whose leader exists may not have begun yet.
	b.run.groups = slices.DeleteFunc(b.run.groups, func(g group) bool {
		ended := !g.hasMembers() && !canSignal(g.id)
		if ended {
			g.close()
		}
		return ended
	})
	b.run.groups = append(b.run.groups, made)
}

// endGroups kills the groups that this run has made. Its caller knows only the group of the program itself. The lock is held.
func (b *Box) endGroups() {
	for _, g := range b.run.groups {
		g.kill()
		g.close()
	}
	b.run.groups = nil
}

// leadersWith returns the processes and groups whose families make up this run, given one of its processes. The lock is held.
func (b *Box) leadersWith(pid int) []int {
	leaders := append(slices.Clone(b.run.leaders), pid)
	for _, g := range b.run.groups {
		if g.hasMembers() {
			leaders = append(leaders, g.id)
		}
	}
	return leaders
}

// checkSignal judges a signal to a process or a group, as kill(2) names it. The lock is held.
func (b *Box) checkSignal(sender, target int) answer {
	if target == 0 || target == sender || !canSignal(target) {
		return proceed
	}
	isKnown := b.run.seen[max(target, -target)] // a group goes by its leader
	if target != -1 && (isKnown || child.InTrees(target, b.leadersWith(sender))) {
		return proceed
	}
	// The hooks do not see a group being made, but an orphan still has the environment of the box.
	if target != -1 && !b.kernel.supervises() && child.HasVariable(target, "TMPDIR="+b.TempDir()) {
		return proceed
	}
	b.refuse(permit.Refusal{Kind: permit.Signal, Target: fmt.Sprint("process ", target)})
	return syscall.EPERM
}

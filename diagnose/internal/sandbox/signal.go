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

// checkSignal judges a signal to a process or a group, as kill(2) names it. The lock is held.
func (b *Box) checkSignal(sender, target int) answer {
	if target == 0 || target == sender || !canSignal(target) {
		return proceed
	}
	isKnown := b.run.seen[max(target, -target)] // a group goes by its leader
	if target != -1 && (isKnown || child.InFamily(target, append(b.run.leaders, sender))) {
		return proceed
	}
	b.refuse(permit.Refusal{Kind: permit.Signal, Target: fmt.Sprint("process ", target)})
	return syscall.EPERM
}

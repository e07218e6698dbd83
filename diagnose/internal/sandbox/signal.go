package sandbox

// This file keeps track of the processes that belong to a run, and decides on signals.

import (
	"fmt"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/permit"
)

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

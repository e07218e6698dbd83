//go:build (amd64 || arm64) && !debugserver

package process

import (
	"errors"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/internal/ptrace"
)

// keepsJournal says whether an attached program can undo the changes of a debugger that has died.
const keepsJournal = true

// The offsets of the fields of [agent.PatchJournal] that only Linux uses.
const (
	watcherOffset  = unsafe.Offsetof(agent.Journal.Watcher)
	stepMaskOffset = unsafe.Offsetof(agent.Journal.StepMask)
	maskOffset     = unsafe.Offsetof(agent.Journal.Mask)
)

// connectJournal gives the backend the journal, and tells the program how it will hear of the debugger's death.
func (p *Process) connectJournal(_ *proc.Target, j *journal) error {
	var watcherPid int
	if p.watcher != nil {
		watcherPid = p.watcher.shell.Process.Pid
	}
	p.backend.(*ptrace.Tracee).SetJournal(j)
	watcherErr := j.write(watcherOffset, uint64(watcherPid))
	maskErr := j.write(stepMaskOffset, ptrace.StepMask)
	return errors.Join(watcherErr, maskErr)
}

// RecordMask implements [ptrace.Journal].
func (j *journal) RecordMask(original uint64) error { return j.write(maskOffset, original) }

package process

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// Attach puts a running process under the debugger, and stops it.
func Attach(pid int) (*Process, error) {
	d, backend, err := attach(pid, nil)
	if err != nil {
		return nil, attachError(pid, err, ptraceScope(), tracerPid(pid))
	}
	return newAttached(pid, d, backend)
}

// newAttached returns the Process for a backend that has just attached. If it fails, it releases the process.
func newAttached(pid int, d *debugger.Debugger, backend backend) (*Process, error) {
	p := &Process{backend: backend, attached: true, started: true, reclaimTerminal: func() {}}
	p.watcher = startWatcher(pid, true)
	p.setDebugger(d)
	if err := p.prepareToOutliveDebugger(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// attachError explains a failure to attach, and says what the user can do about it. scope is the
// result of ptraceScope, and tracer is the result of tracerPid.
func attachError(pid int, err error, scope, tracer int) error {
	switch {
	case tracer != 0:
		return fmt.Errorf("cannot attach to process %d: process %d is debugging it already", pid, tracer)
	case !errors.Is(err, syscall.EPERM):
		return fmt.Errorf("cannot attach to process %d: %w", pid, err)
	case scope == 1 || scope == 2: // Only a reboot can lower the setting from 3.
		return fmt.Errorf("cannot attach to process %d: kernel.yama.ptrace_scope is %d; "+
			"run 'sudo sysctl kernel.yama.ptrace_scope=0', "+
			"or start the program with 'rtsearch run --exec BINARY' instead", pid, scope)
	}
	return errPtraceForbidden
}

// prepareToOutliveDebugger makes sure that an attached program can run on if this process is killed.
func (p *Process) prepareToOutliveDebugger() error {
	clearErr := p.clearPluginBreakpoints()
	journalErr := p.startJournal()
	return errors.Join(clearErr, journalErr)
}

// clearPluginBreakpoints removes the breakpoints with which Delve watches for plugins. They would
// stay in the program if this process were killed.
func (p *Process) clearPluginBreakpoints() error {
	target, unlock := p.Lock()
	defer unlock()
	for address, breakpoint := range target.Breakpoints().M {
		for _, breaklet := range breakpoint.Breaklets {
			if breaklet.Kind != proc.PluginOpenBreakpoint {
				continue
			}
			breaklet.Kind = proc.UserBreakpoint // Delve clears no other kind on request.
			if err := target.ClearBreakpoint(address); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

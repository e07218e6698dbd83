package process

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
)

// Attach takes over a running process, and stops it.
func Attach(pid int) (*Process, error) {
	d, backend, err := attach(pid)
	if err != nil {
		setting, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
		return nil, attachError(pid, err, strings.TrimSpace(string(setting)), readStatus(pid).field("TracerPid"))
	}
	p := &Process{backend: backend, attached: true, started: true, watcher: watch(pid, true), reclaim: func() {}}
	p.use(d)
	if err := p.protect(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Attached reports whether the program was attached to, and not launched.
func (p *Process) Attached() bool { return p.attached }

// protect readies an attached program to run on if this process is killed.
func (p *Process) protect() error { return errors.Join(p.forgetPlugins(), p.keepJournal()) }

func attachError(pid int, err error, ptraceScope, tracer string) error {
	const instead = "start the program with 'rtsearch run --exec BINARY' instead"
	switch {
	case tracer != "" && tracer != "0":
		return fmt.Errorf("cannot attach to process %d: process %s is debugging it already", pid, tracer)
	case !errors.Is(err, syscall.EPERM):
		return fmt.Errorf("cannot attach to process %d: %w", pid, err)
	case ptraceScope == "1" || ptraceScope == "2":
		return fmt.Errorf("cannot attach to process %d: kernel.yama.ptrace_scope is %s; "+
			"run 'sudo sysctl kernel.yama.ptrace_scope=0', or %s", pid, ptraceScope, instead)
	}
	return errForbidden
}

// forgetPlugins removes the breakpoints with which Delve watches for plugins. They
// would outlive a SIGKILL of ours.
func (p *Process) forgetPlugins() error {
	target, unlock := p.Lock()
	defer unlock()
	for address, breakpoint := range target.Breakpoints().M {
		for _, part := range breakpoint.Breaklets {
			if part.Kind == proc.PluginOpenBreakpoint {
				part.Kind = proc.UserBreakpoint // the only kind that Delve clears on request
				if err := target.ClearBreakpoint(address); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

// ForgetBreakpoints drops the breakpoints of a process that has called exec. Delve
// would otherwise write the old code into the new program.
func (p *Process) ForgetBreakpoints() {
	target, unlock := p.Lock()
	defer unlock()
	clear(target.Breakpoints().M)
	clear(target.Breakpoints().Logical)
}

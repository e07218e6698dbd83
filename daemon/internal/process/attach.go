package process

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Attach takes over a running process, and stops it.
func Attach(pid int) (*Process, error) {
	d, err := debugger.New(&debugger.Config{Backend: "default", AttachPid: pid}, nil)
	if err != nil {
		setting, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
		return nil, attachError(pid, err, strings.TrimSpace(string(setting)), status(pid, "TracerPid"))
	}
	p := newProcess(d)
	p.attached, p.started, p.release = true, true, watch(pid, true)
	// Delve watches for plugins with breakpoints, which would outlive a SIGKILL of ours.
	if err := p.clear(proc.PluginOpenBreakpoint); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func attachError(pid int, err error, ptraceScope, tracer string) error {
	const instead = "start the program with 'rtsearch run --exec BINARY' instead"
	switch refused := strings.HasSuffix(err.Error(), "operation not permitted") || strings.Contains(err.Error(), "ptrace_scope"); {
	case tracer != "" && tracer != "0":
		return fmt.Errorf("cannot attach to process %d: process %s is debugging it already", pid, tracer)
	case !refused:
		return err
	case ptraceScope == "1" || ptraceScope == "2":
		return fmt.Errorf("cannot attach to process %d: kernel.yama.ptrace_scope is %s; "+
			"run 'sudo sysctl kernel.yama.ptrace_scope=0', or %s", pid, ptraceScope, instead)
	}
	return errForbidden
}

// clear removes all breakpoints of some kinds.
func (p *Process) clear(kinds proc.BreakpointKind) error {
	target, unlock := p.Lock()
	defer unlock()
	for address, breakpoint := range target.Breakpoints().M {
		for _, part := range breakpoint.Breaklets {
			if part.Kind&kinds != 0 {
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

// detach leaves the program running, with nothing of the debugger's in it.
func (p *Process) detach() {
	if p.Debugger.CancelNext() == nil && p.clear(proc.UserBreakpoint) == nil {
		p.drain()
	}
	if p.ended {
		return
	}
	exit := api.Exit{Detached: true}
	if p.Debugger.Detach(false) != nil && dying(p.pid) {
		exit = api.Exit{Code: -1}
	}
	wake(p.pid)
	p.end(exit)
}

// drain runs the program until no SIGTRAP is on its way. Delve stops a program
// with that signal. If a breakpoint stops it first, the signal stays pending, and
// would end the program once no debugger is there to take it.
func (p *Process) drain() {
	for tries := 0; tries < 100 && !p.ended && trapPending(p.pid); tries++ {
		ctx, taken := context.WithCancel(context.Background())
		go func() {
			defer taken()
			for ctx.Err() == nil && trapPending(p.pid) {
				runtime.Gosched()
			}
		}()
		err := p.run(ctx, delve.Continue)
		if taken(); err != nil {
			return
		}
	}
}

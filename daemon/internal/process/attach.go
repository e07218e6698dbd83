package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Attach takes over a running process, and stops it.
func Attach(pid int) (*Process, error) {
	for range 20 {
		p, err := attach(pid)
		if err != nil || p.holdsAllThreads() {
			return p, err
		}
		p.Close()
	}
	return nil, fmt.Errorf("cannot attach to process %d: it starts threads too quickly", pid)
}

// holdsAllThreads reports whether the debugger has every thread. Delve lists them
// once, and misses one that starts meanwhile, which would die at a breakpoint.
func (p *Process) holdsAllThreads() bool {
	target, unlock := p.Lock()
	defer unlock()
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", p.pid))
	return !slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
		id, _ := strconv.Atoi(thread.Name())
		_, held := target.FindThread(id)
		return !held
	})
}

func attach(pid int) (*Process, error) {
	d, err := debugger.New(&debugger.Config{Backend: "default", AttachPid: pid}, nil)
	if err != nil {
		setting, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
		return nil, attachError(pid, err, strings.TrimSpace(string(setting)), readStatus(pid).field("TracerPid"))
	}
	p := newProcess(d)
	p.attached, p.started, p.release = true, true, watch(pid, true)
	if err := errors.Join(p.forgetPlugins(), p.ignoreStops()); err != nil {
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

// detach leaves the program running, with nothing of the debugger's in it.
func (p *Process) detach() {
	_ = p.Debugger.CancelNext() // Detach clears only the other breakpoints
	exit := api.Exit{Detached: true}
	if p.Debugger.Detach(false) != nil && dying(p.pid) {
		exit = api.Exit{Code: -1}
	}
	wake(p.pid)
	p.end(exit)
}

// ignoreStops makes the program ignore a SIGTRAP that a process sends. Delve stops
// it with that signal. One that is still on its way when the debugger goes would
// end the program, and after a SIGKILL of ours nobody could take it back.
func (p *Process) ignoreStops() error {
	target, unlock := p.Lock()
	defer unlock()
	const ignored = "runtime.sig.ignored[0]"
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	return scope.SetVariable(ignored, fmt.Sprintf("%s | %d", ignored, 1<<syscall.SIGTRAP))
}

// Disown forgets the breakpoints of a process that now runs another program, into
// which Delve would write the old code. If the process was attached to, Disown
// leaves it, and returns the cause.
func (p *Process) Disown(cause error) error {
	target, unlock := p.Lock()
	clear(target.Breakpoints().M)
	clear(target.Breakpoints().Logical)
	unlock()
	if !p.attached {
		return nil
	}
	p.detach()
	return cause
}

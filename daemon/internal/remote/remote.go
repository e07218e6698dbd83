// Package remote reads and writes the agent's memory in a stopped program. The agent is the code that
// rtsearch links into the program. It calls its function trap for each match, with a hit that
// describes the match.
//
// The program runs on the same kind of machine as this process, and its site table has the version
// that this process expects. So the agent's types have the same layout in both.
//
// remote.go finds the agent, and turns searches on and off. state.go writes the agent's variables for a search,
// repeats.go the repeats to pass over, and failure.go the error sites to stop at. hit.go and provenance.go read hits, plugins.go
// reads the site tables of plugins, and commands.go reads which executables the program has started, all by way of memory.go.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/gdbserial"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An Agent gives access to the agent in one program.
type Agent struct {
	debugger *debugger.Debugger

	// These are the addresses of the agent's function trap, and of its variables.
	trapAddr     uint64
	stateAddr    uint64
	shortestAddr uint64
	pluginsAddr  uint64 // zero if the program cannot load plugins
	commandsAddr uint64 // zero if the program cannot start processes
	processAddr  uint64 // zero if the program cannot keep a record

	breakpoint        *delve.Breakpoint // the breakpoint on the trap; nil unless a search is armed
	debuggerID        uint64            // what Reset has written to the Debugger field of the agent's state
	calledExec        bool              // DetectExec has found that the agent is gone
	newestKnownPlugin uintptr           // the head of the list of plugins when NewPlugins last read it
	knownCommands     int               // how many commands NewCommands has read
}

// Find locates the agent in a program.
func Find(d *debugger.Debugger) (*Agent, error) {
	group, unlock := d.LockTargetGroup()
	defer unlock()
	target := group.Selected
	info := target.BinInfo()
	// Each plugin has a copy of the trap, but only the executable's copy is ever called.
	traps := info.LookupFunc()[agent.TrapSymbol]
	i := slices.IndexFunc(traps, func(fn *proc.Function) bool { return info.PCToImage(fn.Entry) == info.Images[0] })
	if i < 0 {
		return nil, errors.New("its debug information lacks " + agent.TrapSymbol)
	}
	stateAddr, err := variableAddr(target, "state")
	if err != nil {
		return nil, err
	}
	shortestAddr, err := variableAddr(target, "shortest")
	if err != nil {
		return nil, err
	}
	// The linker drops these variables from a program that does not use them.
	pluginsAddr, _ := variableAddr(target, "plugins")
	commandsAddr, _ := variableAddr(target, "commands")
	processAddr, _ := packageVariableAddr(target, agent.RecordPath, "process")
	return &Agent{
		debugger:     d,
		trapAddr:     traps[i].Entry,
		stateAddr:    stateAddr,
		shortestAddr: shortestAddr,
		pluginsAddr:  pluginsAddr,
		commandsAddr: commandsAddr,
		processAddr:  processAddr,
	}, nil
}

// variableAddr returns the address of a package-level variable of the agent.
func variableAddr(target *proc.Target, name string) (uint64, error) {
	return packageVariableAddr(target, agent.ImportPath, name)
}

// packageVariableAddr returns the address of a package-level variable of any package.
func packageVariableAddr(target *proc.Target, importPath, name string) (uint64, error) {
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	variable, err := scope.EvalExpression(fmt.Sprintf("%q.%s", importPath, name), proc.LoadConfig{})
	if err != nil {
		return 0, err
	}
	return variable.Addr, nil
}

// NumberInRecord returns the number that the process has in the record of the run, or zero if it has none.
func (a *Agent) NumberInRecord() uint32 {
	group, unlock := a.debugger.LockTargetGroup()
	defer unlock()
	number, _ := read[uint32](group.Selected.Memory(), a.processAddr) // A read that fails gives zero.
	return number
}

// IsTrap reports whether an address is the address of the agent's trap.
func (a *Agent) IsTrap(address uint64) bool { return address == a.trapAddr }

// Reset ends any search that an earlier debugger has left on, and marks the agent for
// [Agent.DetectExec]. It returns a number from which to count the ids of new searches. The number comes
// from the clock, so that it is larger than the ids that earlier debuggers have used.
func (a *Agent) Reset() (lastSearchID uint64, _ error) {
	a.debuggerID = uint64(time.Now().UnixNano())
	err := a.writeState(func(w *stateWriter) {
		writeField(w, &layout.Debugger, a.debuggerID)
		w.clearSearch()
	})
	return a.debuggerID, err
}

// ErrReplaced reports that the agent is gone, because its process has called exec.
var ErrReplaced = errors.New("the program has replaced itself with exec, and the new one cannot be searched")

// DetectExec reports whether the process has called exec, in which case the mark that [Agent.Reset]
// wrote is gone. From then on, the Agent writes nothing to the process. The caller must hold the
// debugger's lock.
func (a *Agent) DetectExec(target *proc.Target) bool {
	id, err := read[uint64](target.Memory(), a.stateAddr+uint64(unsafe.Offsetof(layout.Debugger)))
	// debugserver refuses a read with a code of its own. macOS loads the new program at another address, so that is usual.
	_, refused := errors.AsType[*gdbserial.GdbProtocolError](err)
	unmapped := refused || errors.Is(err, syscall.EFAULT) || errors.Is(err, syscall.EIO)
	if unmapped || err == nil && id != a.debuggerID {
		a.calledExec = true
		a.breakpoint = nil
	}
	return a.calledExec
}

// Arm starts or changes a search: it gives the agent the query, and sets a breakpoint on the trap.
// constants lists the constant sites whose values match, and muted lists the sites whose matches are
// unwanted. Both lists must be sorted.
func (a *Agent) Arm(searchID uint64, q *query.Compiled, constants, muted []site.ID) error {
	err := a.writeState(func(w *stateWriter) { w.setSearch(searchID, q, constants, muted) })
	if err == nil && a.breakpoint == nil {
		a.breakpoint, err = a.debugger.CreateBreakpoint(&delve.Breakpoint{Addr: a.trapAddr}, "", nil, false)
	}
	return err
}

// Disarm ends the search, and removes the breakpoint from the trap.
func (a *Agent) Disarm() error {
	if a.breakpoint == nil {
		return nil
	}
	_, clearErr := a.debugger.ClearBreakpoint(a.breakpoint)
	a.breakpoint = nil
	writeErr := a.writeState((*stateWriter).clearSearch)
	return cmp.Or(clearErr, writeErr)
}

// Package remote reads and writes the agent's memory in a stopped program.
//
// The program runs on the same kind of machine as this process, so the agent's
// types have the same layout in both.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An Agent is the agent of one program.
type Agent struct {
	debugger   *debugger.Debugger
	state      uint64          // the address of its State
	shortest   uint64          // the address of its variable shortest
	trap       uint64          // the address of its trap
	breakpoint *api.Breakpoint // on the trap; nil unless a search is on
	mark       uint64
	replaced   bool

	plugins      uint64  // the address of its list of plugins, or zero
	latestPlugin uintptr // the head of that list when it was last read
}

// Find locates the agent in a program.
func Find(d *debugger.Debugger) (*Agent, error) {
	group, unlock := d.LockTargetGroup()
	defer unlock()
	target := group.Selected
	traps := target.BinInfo().LookupFunc()[agent.TrapSymbol]
	// Each plugin has a copy of the trap, which is never called.
	i := slices.IndexFunc(traps, func(fn *proc.Function) bool {
		return target.BinInfo().PCToImage(fn.Entry) == target.BinInfo().Images[0]
	})
	if i < 0 {
		return nil, errors.New("its debug information lacks " + agent.TrapSymbol)
	}
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	a := &Agent{debugger: d, trap: traps[i].Entry}
	for name, address := range map[string]*uint64{"state": &a.state, "shortest": &a.shortest} {
		variable, err := scope.EvalExpression(fmt.Sprintf("%q.%s", agent.ImportPath, name), proc.LoadConfig{})
		if err != nil {
			return nil, err
		}
		*address = variable.Addr
	}
	// The linker drops this variable from a program that does not use it.
	if variable, err := scope.EvalExpression(fmt.Sprintf("%q.plugins", agent.ImportPath), proc.LoadConfig{}); err == nil {
		a.plugins = variable.Addr
	}
	return a, nil
}

// layout is never read. The addresses of its fields give their offsets.
var layout agent.State

// An edit is a series of writes to a program's State. It stops at the first error.
type edit struct {
	memory          proc.MemoryReadWriter
	state, shortest uint64
	err             error
}

// set writes values at the place of a field of layout.
func set[T any](e *edit, field *T, values ...T) {
	offset := uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&layout))
	if e.err == nil && len(values) > 0 {
		_, e.err = e.memory.WriteMemory(e.state+uint64(offset), bytesOf(values))
	}
}

// open sets what the probes look at first.
func (e *edit) open(shortest int, stamp uint64, constants []site.ID) {
	if e.err != nil {
		return
	}
	var blocks agent.Blocks
	for _, id := range constants {
		blocks.Add(uint64(id))
	}
	_, e.err = e.memory.WriteMemory(e.shortest, bytesOf([]int{shortest}))
	set(e, &layout.Stamp, agent.Verdict(stamp))
	set(e, &layout.Blocks, blocks)
}

func setSites(e *edit, field *agent.SiteSet, ids []site.ID) {
	set(e, &field.Len, uint64(len(ids)))
	set(e, (*site.ID)(&field.IDs[0]), ids...)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

func (a *Agent) edit(write func(*edit)) error {
	if a.replaced {
		return ErrReplaced
	}
	group, unlock := a.debugger.LockTargetGroup()
	defer unlock()
	e := &edit{memory: group.Selected.Memory(), state: a.state, shortest: a.shortest}
	write(e)
	return e.err
}

// Reset ends any search that an earlier debugger left on. It returns a number
// above that of each such search.
func (a *Agent) Reset() (search uint64, _ error) {
	a.mark = uint64(time.Now().UnixNano())
	return a.mark, a.edit(func(e *edit) {
		set(e, &layout.Debugger, a.mark)
		idle(e)
	})
}

// ErrReplaced reports that the agent is no longer in its process.
var ErrReplaced = errors.New("the program has replaced itself with exec, and the new one cannot be searched")

// Replaced reports whether the process has called exec. From then on, nothing is written to it.
func (a *Agent) Replaced(target *proc.Target) bool {
	mark := make([]uint64, 1)
	_, err := target.Memory().ReadMemory(bytesOf(mark), a.state+uint64(unsafe.Offsetof(layout.Debugger)))
	if err == nil && mark[0] != a.mark || errors.Is(err, syscall.EFAULT) || errors.Is(err, syscall.EIO) {
		a.replaced, a.breakpoint = true, nil
	}
	return a.replaced
}

func idle(e *edit) {
	set(e, &layout.Search, 0)
	e.open(math.MaxInt, 0, nil)
	setSites(e, &layout.Constants, nil)
}

// Traps reports whether an address is that of the trap.
func (a *Agent) Traps(address uint64) bool { return address == a.trap }

// Arm starts or changes a search. The lists of sites must be sorted.
func (a *Agent) Arm(search uint64, q *query.Compiled, constants, muted []site.ID) error {
	m := q.Matcher()
	err := a.edit(func(e *edit) {
		set(e, &layout.Search, search)
		setSites(e, &layout.Constants, constants)
		setSites(e, &layout.Muted, muted)
		// Only the parts in use are written, which spares the program the pages of the rest.
		head := unsafe.Slice((*byte)(unsafe.Pointer(m)), unsafe.Offsetof(m.Literal)+uintptr(m.LiteralLen))
		set(e, (*byte)(unsafe.Pointer(&layout.Matcher)), head...)
		set(e, &layout.Matcher.Steps[0], m.Steps[:m.NumSteps]...)
		set(e, &layout.Matcher.Ranges[0], m.Ranges[:m.NumRanges]...)
		set(e, &layout.Reach, uint64(q.Reach()))
		set(e, &layout.Shortcuts, *q.Shortcuts())
		set(e, &layout.Commands, q.File != "")
		e.open(int(m.MinLen), uint64(time.Now().UnixNano()), constants) // a search may be armed more than once
	})
	if err == nil && a.breakpoint == nil {
		a.breakpoint, err = a.debugger.CreateBreakpoint(&api.Breakpoint{Addr: a.trap}, "", nil, false)
	}
	return err
}

// Disarm ends the search, and leaves no breakpoint.
func (a *Agent) Disarm() error {
	if a.breakpoint == nil {
		return nil
	}
	_, err := a.debugger.ClearBreakpoint(a.breakpoint)
	a.breakpoint = nil
	return cmp.Or(err, a.edit(idle))
}

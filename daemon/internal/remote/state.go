package remote

import (
	"math"
	"time"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// layout is never read or written. A pointer to one of its fields stands for the same field of the
// state in the program.
var layout agent.State

// A stateWriter makes a series of writes to the agent's variables. After an error it writes no more.
type stateWriter struct {
	memory       proc.MemoryReadWriter
	stateAddr    uint64
	shortestAddr uint64
	err          error
}

// writeState calls write with the debugger's lock held, and returns the error of the first write that fails.
func (a *Agent) writeState(write func(*stateWriter)) error {
	if a.calledExec {
		return ErrReplaced
	}
	group, unlock := a.debugger.LockTargetGroup()
	defer unlock()
	w := &stateWriter{memory: group.Selected.Memory(), stateAddr: a.stateAddr, shortestAddr: a.shortestAddr}
	write(w)
	return w.err
}

// writeField writes consecutive values to the program's state, starting at field, which points into layout.
func writeField[T any](w *stateWriter, field *T, values ...T) {
	offset := uintptr(unsafe.Pointer(field)) - uintptr(unsafe.Pointer(&layout))
	if w.err == nil && len(values) > 0 {
		_, w.err = w.memory.WriteMemory(w.stateAddr+uint64(offset), bytesOf(values))
	}
}

// writeStart is like [writeField] for the first size bytes of one value.
func writeStart[T any](w *stateWriter, field, value *T, size uintptr) {
	writeField(w, (*byte)(unsafe.Pointer(field)), unsafe.Slice((*byte)(unsafe.Pointer(value)), size)...)
}

// setSearch writes everything that the probes need for a search. See [Agent.Arm].
func (w *stateWriter) setSearch(searchID uint64, q *query.Compiled, constants, muted []site.ID) {
	writeField(w, &layout.Search, searchID)
	w.setSites(&layout.Constants, constants)
	w.setSites(&layout.Muted, muted)

	// The matcher's arrays are large. Writing only the parts in use leaves the other pages untouched,
	// so they cost the program no memory.
	m := q.Matcher()
	writeStart(w, &layout.Query.Matcher, m, unsafe.Offsetof(m.Literal)+uintptr(m.LiteralLen))
	writeStart(w, &layout.Query.Matcher.Shown, &m.Shown, unsafe.Offsetof(m.Shown.Letters))
	writeField(w, &layout.Query.Matcher.Shown.Letters[0], m.Shown.Letters[:m.Shown.NumLetters]...)
	writeField(w, &layout.Query.Matcher.Shown.Spellings[0], m.Shown.Spellings[:m.Shown.NumSpellings]...)
	writeField(w, &layout.Query.Matcher.Steps[0], m.Steps[:m.NumSteps]...)
	writeField(w, &layout.Query.Matcher.Ranges[0], m.Ranges[:m.NumRanges]...)
	writeField(w, &layout.Query.Reach, uint64(q.Reach()))
	writeField(w, &layout.Query.Shortcuts, *q.Shortcuts())
	w.setTracePath(q.TraceFile)
	writeField(w, &layout.ExternalCalls, q.File != "")

	// The search's id would not do as a stamp, because one search may be armed several times.
	stamp := uint64(time.Now().UnixNano())
	w.setEarlyChecks(int(m.MinLen), stamp, constants)
}

// clearSearch makes every probe return at once.
func (w *stateWriter) clearSearch() {
	writeField(w, &layout.Search, 0)
	w.setEarlyChecks(math.MaxInt, 0, nil)
	w.setSites(&layout.Constants, nil)
}

// setEarlyChecks writes the values by which a probe decides that it need not run the query: the length
// of the shortest text that can match, the stamp that marks a string as known not to match, and the
// blocks of sites that have a matching constant.
func (w *stateWriter) setEarlyChecks(shortest int, stamp uint64, constants []site.ID) {
	if w.err != nil {
		return
	}
	var blocks agent.Blocks
	for _, id := range constants {
		blocks.Add(uint64(id))
	}
	_, w.err = w.memory.WriteMemory(w.shortestAddr, bytesOf([]int{shortest}))
	writeField(w, &layout.Stamp, agent.NoMatchStamp(stamp))
	writeField(w, &layout.Blocks, blocks)
}

// setTracePath names the file in which the agent is to count its matches. With no path, it stops at them.
func (w *stateWriter) setTracePath(path string) {
	if path != "" {
		path += "\x00"
	}
	writeField(w, &layout.TracePath.Len, uint64(len(path)))
	writeField(w, &layout.TracePath.Bytes[0], []byte(path)...)
}

// setSites writes a sorted list of sites to a set in the program's state.
func (w *stateWriter) setSites(field *rt.SortedSet, ids []site.ID) {
	writeField(w, &field.Len, uint64(len(ids)))
	writeField(w, (*site.ID)(&field.IDs[0]), ids...)
}

package remote

import (
	"errors"
	"io"
	"slices"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Hit is a match that a thread has brought to the trap.
type Hit struct {
	Thread proc.Thread
	match.Hit
}

// A span is a slice or string in the program. Its address means nothing here, and
// so must not be held in a pointer.
type span struct {
	address uintptr
	len     int
}

// rawHit has the layout of [agent.Hit].
type rawHit struct {
	search, site, end, taken uint64
	parts                    span
	_                        int // their capacity
	seam, hook, after        uint64
}

var _ [unsafe.Sizeof(agent.Hit{})]byte = [unsafe.Sizeof(rawHit{})]byte{}

// maxWindow is how much of a value is read on each side of the end of its match.
const maxWindow = 32 << 10

// Take returns the hits of a search that no earlier call has returned. The
// caller holds the debugger's lock.
func (a *Agent) Take(target *proc.Target, search uint64) (hits []Hit, _ error) {
	threads := target.ThreadList()
	slices.SortFunc(threads, func(a, b proc.Thread) int { return a.ThreadID() - b.ThreadID() })
	for _, thread := range threads {
		at := thread.Breakpoint().Breakpoint
		if at == nil || at.Addr != a.trap {
			continue
		}
		clear(at.Logical.HitCount) // Delve counts by goroutine for ever, and copies that at each stop
		address, err := argument(target, thread)
		if err != nil {
			return nil, err
		}
		memory, raw := target.Memory(), make([]rawHit, 1)
		if _, err := memory.ReadMemory(bytesOf(raw), address); err != nil {
			return nil, err
		}
		h := raw[0]
		if h.search != search || h.taken != 0 {
			continue
		}
		if _, err := memory.WriteMemory(address+uint64(unsafe.Offsetof(h.taken)), []byte{1}); err != nil {
			return nil, err
		}
		value := text{memory: memory, parts: make([]span, h.parts.len)}
		if h.parts.len > 0 {
			if _, err := memory.ReadMemory(bytesOf(value.parts), uint64(h.parts.address)); err != nil {
				return nil, err
			}
		}
		hit := match.Hit{
			Site: site.ID(h.site), After: site.ID(h.after), Hook: agent.Hook(h.hook),
			End: int(h.end), Seam: int(h.seam), Length: value.Len(), Offset: max(0, int(h.end)-maxWindow),
		}
		if hit.Window, err = value.read(hit.Offset, min(hit.Length, hit.End+maxWindow)); err != nil {
			hit.Window, _ = value.read(hit.Offset, hit.End) // a mapped file may end before its slice does
		}
		hits = append(hits, Hit{thread, hit})
	}
	return hits, nil
}

// argument returns the address of the Hit that a thread passed to the trap.
func argument(target *proc.Target, thread proc.Thread) (uint64, error) {
	scope, err := proc.ThreadScope(target, thread)
	if err != nil {
		return 0, err
	}
	h, err := scope.EvalExpression("h", proc.LoadConfig{})
	if err != nil {
		return 0, err
	}
	if h.Unreadable != nil || len(h.Children) != 1 {
		return 0, errors.Join(errors.New("cannot read the match"), h.Unreadable)
	}
	return h.Children[0].Addr, nil
}

// A text is a value in the program's memory.
type text struct {
	memory proc.MemoryReader
	parts  []span
}

// Len returns the length of the text in bytes.
func (t text) Len() (n int) {
	for _, part := range t.parts {
		n += part.len
	}
	return n
}

func (t text) read(from, to int) (string, error) {
	part := make([]byte, max(0, to-from))
	n, err := t.ReadAt(part, int64(from))
	return string(part[:n]), err
}

// ReadAt implements [io.ReaderAt].
func (t text) ReadAt(p []byte, offset int64) (n int, _ error) {
	skip := int(offset)
	for _, part := range t.parts {
		if size := min(part.len-skip, len(p)-n); size > 0 {
			if _, err := t.memory.ReadMemory(p[n:n+size], uint64(part.address)+uint64(skip)); err != nil {
				return n, err
			}
			n += size
		}
		skip = max(0, skip-part.len)
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

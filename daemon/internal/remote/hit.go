package remote

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Hit is the agent's raw report of a match, with the thread that has stopped at the trap for it.
type Hit struct {
	Thread      proc.Thread
	Fingerprint uint64 // see [agent.Hit]
	match.Hit
}

// MuteKey returns what [Agent.Arm] has to be given so that the program does not stop for such a hit again.
// The breadth says how far the provenance of a hit may differ.
func (h *Hit) MuteKey(b agent.Breadth) site.ID {
	return site.ID(agent.MuteKey(uint64(h.Site), uint64(h.After), h.Clues) ^ h.Provenance.Key(b))
}

// rawHit has the layout of [agent.Hit], with no pointers.
type rawHit struct {
	search, site, end, taken uint64
	parts                    span
	_                        int // the capacity of parts
	seam, hook, after        uint64
	clues                    uint64
	field                    span
	fingerprint              uint64
	provenance               rawProvenance
}

// This fails to compile if the two types differ in size.
var _ [unsafe.Sizeof(agent.Hit{})]byte = [unsafe.Sizeof(rawHit{})]byte{}

// maxWindow is how many bytes of a value are read on each side of the end of its match.
const maxWindow = agent.Window

// TakeHits returns the hits of the threads that stand at the trap, in the order of the threads' ids.
// It leaves out the hits of other searches, and hits that an earlier call has returned. The caller
// must hold the debugger's lock.
func (a *Agent) TakeHits(target *proc.Target, searchID uint64) ([]Hit, error) {
	threads := target.ThreadList()
	slices.SortFunc(threads, func(a, b proc.Thread) int { return a.ThreadID() - b.ThreadID() })
	var hits []Hit
	for _, thread := range threads {
		breakpoint := thread.Breakpoint().Breakpoint
		if breakpoint == nil || !a.IsTrap(breakpoint.Addr) {
			continue
		}
		// Delve keeps a count for each goroutine that has ever stopped here, and copies them all at each stop.
		clear(breakpoint.Logical.HitCount)

		address, err := trapArgument(target, thread)
		if err != nil {
			return nil, err
		}
		memory := target.Memory()
		raw, err := read[rawHit](memory, address)
		if err != nil {
			return nil, err
		}
		if raw.search != searchID || raw.taken != 0 {
			continue
		}
		if _, err := memory.WriteMemory(address+uint64(unsafe.Offsetof(raw.taken)), []byte{1}); err != nil {
			return nil, err
		}
		hit, err := raw.decode(memory)
		if err != nil {
			return nil, err
		}
		hits = append(hits, Hit{Thread: thread, Fingerprint: raw.fingerprint, Hit: hit})
	}
	return hits, nil
}

// decode converts a hit, and reads the part of its value that surrounds the match.
func (h *rawHit) decode(memory proc.MemoryReader) (match.Hit, error) {
	value := text{memory: memory, parts: make([]span, h.parts.len)}
	if h.parts.len > 0 {
		if _, err := memory.ReadMemory(bytesOf(value.parts), uint64(h.parts.address)); err != nil {
			return match.Hit{}, err
		}
	}
	field, err := text{memory: memory, parts: []span{h.field}}.read(0, h.field.len)
	if err != nil {
		return match.Hit{}, err
	}
	hit := match.Hit{
		Site:       site.ID(h.site),
		After:      site.ID(h.after),
		Hook:       agent.Hook(h.hook),
		Clues:      agent.Clues(h.clues),
		Field:      field,
		Provenance: h.provenance.decode(memory),
		End:        int(h.end),
		Seam:       int(h.seam),
		Length:     value.len(),
		Offset:     max(0, int(h.end)-maxWindow),
	}
	window, err := value.read(hit.Offset, min(hit.Length, hit.End+maxWindow))
	if err != nil {
		// A mapped file may end before its slice does. The agent has read as far as the match's end.
		window, _ = value.read(hit.Offset, hit.End)
	}
	hit.Window = window
	return hit, nil
}

// trapArgument returns the address of the [agent.Hit] that a thread has passed to the trap.
func trapArgument(target *proc.Target, thread proc.Thread) (uint64, error) {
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

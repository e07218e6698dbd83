//go:build ignore

// This file is added to the runtime, in a build that records tests. It follows which test each goroutine works for.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_cover "runtime.rtsearch/agent/cover"
)

// rtsearch_goroutineTest has the layout of package cover's goroutineTest. A hook makes it a field of g.
type rtsearch_goroutineTest struct {
	test, home, sender uint32
	bitmap             uintptr
}

// rtsearch_culprit is nil unless tests are recorded.
var rtsearch_culprit *uint64

func rtsearch_ownGoroutineTest() *rtsearch_goroutineTest { return &getg().rtsearch }

//go:nosplit
func rtsearch_resume(g *g) {
	g.rtsearch.bitmap = rtsearch_cover.Bitmaps[g.rtsearch.test%rtsearch_cover.MaxTests]
}

// These two make the probe of a statement. Each is small enough to be inlined even into a very large function.

func Rtsearch_row() uintptr { return getg().rtsearch.bitmap }

func Rtsearch_set(at uintptr, bit uint8) struct{} {
	if *(*uint8)(unsafe.Pointer(at))&bit == 0 {
		atomic.Or8((*uint8)(unsafe.Pointer(at)), bit)
	}
	return struct{}{}
}

//go:nosplit
func rtsearch_blame() {
	if g := getg().m.curg; g != nil {
		*rtsearch_culprit = uint64(g.rtsearch.test)
	}
}

// rtsearch_senders holds the tests of the values in the buffers of channels, each
// below a hash of its place. One that collides with a later one is of no test.
var rtsearch_senders [1 << 16]uint64

func rtsearch_slot(c *hchan, i uint) (slot *uint64, key uint64) {
	hash := (uint64(uintptr(unsafe.Pointer(c)))*0x9e3779b97f4a7c15 + uint64(i)) * 0x9e3779b97f4a7c15
	return &rtsearch_senders[hash>>48], hash << 16 >> 32
}

func rtsearch_put(c *hchan, i uint, sender *g) {
	slot, key := rtsearch_slot(c, i)
	*slot = key<<32 | uint64(sender.rtsearch.test)
}

func rtsearch_take(c *hchan) {
	slot, key := rtsearch_slot(c, c.recvx)
	put := *slot
	if put>>32 != key {
		put = 0
	}
	getg().rtsearch.sender = uint32(put)
}

// rtsearch_meet is for a receiver that finds a sender waiting.
func rtsearch_meet(c *hchan, sender *g) {
	if c.dataqsiz == 0 {
		getg().rtsearch.sender = sender.rtsearch.test
		return
	}
	rtsearch_take(c)
	rtsearch_put(c, c.recvx, sender) // the buffer is full, so the new value takes the old one's place
}

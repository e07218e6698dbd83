//go:build ignore

// This file is added to the runtime, in a build that records tests. It follows which test each goroutine works for.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_cover "runtime.rtsearch/agent/cover"
)

// rtsearch_goroutineTest must have the layout of goroutineTest in agent/cover,
// which documents the fields. A hook adds a field of this type to g.
type rtsearch_goroutineTest struct {
	test, home, sender uint32
	bitmap             uintptr
}

// rtsearch_culprit points to the coverage file's record of the test that has ended
// the process. It is nil unless tests are being recorded, so the hooks use it as their gate.
var rtsearch_culprit *uint64

func rtsearch_ownGoroutineTest() *rtsearch_goroutineTest { return &getg().rtsearch }

// rtsearch_updateBitmap points a goroutine that is about to run at the current bitmap of its test.
//
//go:nosplit
func rtsearch_updateBitmap(g *g) {
	g.rtsearch.bitmap = rtsearch_cover.Bitmaps[g.rtsearch.test%rtsearch_cover.MaxTests]
}

// rtsearch_inheritTest makes a new goroutine work for the test of the goroutine that has started it.
func rtsearch_inheritTest(child, parent *g) {
	child.rtsearch = rtsearch_goroutineTest{test: parent.rtsearch.test, home: parent.rtsearch.test}
	rtsearch_updateBitmap(child)
}

// The probe of a statement calls the next two functions. Each
// is small enough to be inlined even into a very large function.

// Rtsearch_bitmap returns the address of the bitmap in which the calling goroutine records statements.
func Rtsearch_bitmap() uintptr { return getg().rtsearch.bitmap }

// Rtsearch_set sets a bit in the byte at an address. The result lets a probe be written as an assignment.
func Rtsearch_set(at uintptr, bit uint8) struct{} {
	if *(*uint8)(unsafe.Pointer(at))&bit == 0 {
		atomic.Or8((*uint8)(unsafe.Pointer(at)), bit)
	}
	return struct{}{}
}

// rtsearch_blameCurrentTest records the test of the goroutine that is about to crash the process.
//
//go:nosplit
func rtsearch_blameCurrentTest() {
	if g := getg().m.curg; g != nil {
		*rtsearch_culprit = uint64(g.rtsearch.test)
	}
}

// rtsearch_senders is a hash table that holds the sender's test for each value in the buffer of a channel.
// An entry has the test in its low half, and a key in its high half. If a later
// value takes over the entry, the earlier value counts as sent by no test.
var rtsearch_senders [1 << 16]uint64

// rtsearch_senderSlot returns the entry of rtsearch_senders for index i of a channel's buffer, and its key.
func rtsearch_senderSlot(c *hchan, i uint) (slot *uint64, key uint64) {
	hash := (uint64(uintptr(unsafe.Pointer(c)))*0x9e3779b97f4a7c15 + uint64(i)) * 0x9e3779b97f4a7c15
	return &rtsearch_senders[hash>>48], hash << 16 >> 32
}

// rtsearch_storeSender notes the test of a goroutine that puts a value at index i of a channel's buffer.
func rtsearch_storeSender(c *hchan, i uint, sender *g) {
	slot, key := rtsearch_senderSlot(c, i)
	*slot = key<<32 | uint64(sender.rtsearch.test)
}

// rtsearch_loadSender tells the calling goroutine which test has sent the value that it takes from a channel's buffer.
func rtsearch_loadSender(c *hchan) {
	slot, key := rtsearch_senderSlot(c, c.recvx)
	entry := *slot
	if entry>>32 != key {
		entry = 0
	}
	getg().rtsearch.sender = uint32(entry)
}

// rtsearch_receiveFromWaiting is like rtsearch_loadSender for a receiver that finds a sender waiting.
func rtsearch_receiveFromWaiting(c *hchan, sender *g) {
	if c.dataqsiz == 0 {
		getg().rtsearch.sender = sender.rtsearch.test
		return
	}
	rtsearch_loadSender(c)
	rtsearch_storeSender(c, c.recvx, sender) // the buffer is full, so the new value takes the place of the received value
}

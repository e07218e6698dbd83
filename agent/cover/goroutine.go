package cover

import "github.com/rtsearch/rtsearch/agent/rt"

// This file decides which test a goroutine works for. A goroutine starts with the test of its creator.
// It changes to another test when it takes a job of that test from a channel, or serves its HTTP request.

// A goroutineTest says which test a goroutine works for. Tests are indexes in [File.Tests].
// Package hook adds a field with the same layout to the runtime's g.
type goroutineTest struct {
	test   uint32
	home   uint32  // the test that the goroutine works for between the jobs of other tests
	sender uint32  // the test of the goroutine whose value it has last taken from a channel
	bitmap uintptr // the element of [Bitmaps] for test
}

// CurrentTest returns the test that gets the credit for what the calling goroutine does.
func CurrentTest() uint32 { return uint32(recorder.file.Credited(uint64(ownGoroutine().test))) }

// WorkFor makes the calling goroutine work for a test.
func WorkFor(test uint32) {
	if !recorder.isChild {
		own := ownGoroutine()
		own.test, own.home = test, test
		own.bitmap = Bitmaps[test]
	}
}

// Receive is the probe of a loop that has just taken its next job from a channel. The calling
// goroutine then works for the test that has sent the job, unless it runs a test's function itself.
//
//go:noinline
func Receive() {
	f, own := recorder.file, ownGoroutine()
	if f == nil || f.Tests[own.test].Goroutine == rt.GoroutineID() {
		return
	}
	own.test = own.sender
	if own.sender == 0 { // a timer, or a goroutine of no test
		own.test = own.home
	}
	own.bitmap = Bitmaps[own.test]
}

// sentRequests holds the tests of the HTTP requests that are on their way to a server in this process.
// An element has one more than a test in its low testBits bits, and a hash of the request above them.
var sentRequests [1 << 14]uint64

const testBits = 24

// requestSlot returns the element of sentRequests for a request, and the hash that the element is to hold.
func requestSlot(client string, stream uint32) (slot *uint64, key uint64) {
	key = rt.MixString(uint64(stream), client)
	return &sentRequests[key%uint64(len(sentRequests))], key >> testBits << testBits
}

// SendRequest notes that the current test sends an HTTP request. The
// request is known by the client's address and its stream, which is zero in HTTP/1.
func SendRequest(client string, stream uint32) {
	slot, key := requestSlot(client, stream)
	*slot = key | uint64(CurrentTest()+1)
}

// ServeRequest makes the calling goroutine work for the test that has sent a request, if a test has sent it.
func ServeRequest(client string, stream uint32) {
	slot, key := requestSlot(client, stream)
	sent := *slot
	if sent>>testBits<<testBits == key && rt.CompareAndSwap(slot, sent, 0) {
		WorkFor(uint32(sent-key) - 1)
	}
}

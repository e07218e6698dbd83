package agent

import "unsafe"

// Rows holds, for each test, the address of the [Test.Reached] that its goroutines write to.
// The runtime copies that into a goroutine each time that it resumes. The probe of a statement
// is in the runtime too, where it needs no call to find it:
//
//	setBit(goroutine.row + offset, statement)
var Rows [MaxTests]uintptr

// nowhere is the row of a process that has no ledger.
var nowhere [1 << blockShift / 8]byte

// Offset returns that of a package in each row, given the id of its first site. It comes before the package's probes.
func Offset(first uint64) uintptr {
	if l := recorder.ledger; l != nil {
		return uintptr(l.Unit(first).Offset)
	}
	return uintptr(unsafe.Pointer(&nowhere)) // from a row at zero
}

// direct leads the goroutines of a test to the row of the one that they work for.
func direct(l *Ledger, test uint64) {
	// Another goroutine may begin or end a test meanwhile.
	for credited := uint64(MaxTests); credited != l.Credited(test); add(&l.Used, 0) {
		credited = l.Credited(test)
		Rows[test] = uintptr(unsafe.Pointer(&l.Heap[l.Tests[credited].Reached.At]))
	}
}

// Receive is for a loop that has just taken its next job from a channel. Its
// goroutine now works for the test that has sent that, unless it runs a test itself.
//
//go:noinline
func Receive() {
	l, own := recorder.ledger, ownBadge()
	if l == nil || l.Tests[own.test].Goroutine == goroutine() {
		return
	}
	if own.test = own.sender; own.sender == 0 { // a timer, or a goroutine of no test
		own.test = own.home
	}
	own.row = Rows[own.test]
}

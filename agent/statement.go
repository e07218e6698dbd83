package agent

import "unsafe"

// A Row has a bit for each statement of a package, which says whether one test has run it.
// Each function looks up that of its caller's test once:
//
//	func f() { var row Row; Enter(&row, unit); Reach(row, 7); g(); Reach(row, 8); h() }
type Row *[1 << blockShift / 64]uint64

// Enter finds the row of a package, given the id of its first site.
func Enter(row *Row, unit uint64) { free[0] = findRow(row, unit) }

// Receive is like [Enter], for a loop that has just taken its next job from a channel.
// Its goroutine now works for the test that has sent that.
func Receive(row *Row, unit uint64) { free[0] = followSender(row, unit) }

// Reach probes a statement.
func Reach(row Row, statement uint32) { free[0] = reach(row, statement) }

func reach(row Row, statement uint32) nothing {
	if row != nil && row[statement/64]&(1<<(statement%64)) == 0 {
		free[0] = setBit(&row[statement/64], 1<<(statement%64))
	}
	return nothing{}
}

//go:noinline
func setBit(word *uint64, bit uint64) nothing {
	for old := *word; !swap(word, old, old|bit); {
		old = add(word, 0)
	}
	return nothing{}
}

//go:noinline
func findRow(row *Row, unit uint64) nothing {
	if l := recorder.ledger; l != nil {
		at := l.Tests[l.Credited(uint64(ownBadge().test))].Reached.At + l.Unit(unit).Offset
		*row = Row(unsafe.Pointer(&l.Heap[at%LedgerHeap]))
	}
	return nothing{}
}

//go:noinline
func followSender(row *Row, unit uint64) nothing {
	if l, own := recorder.ledger, ownBadge(); l != nil && own.sender != 0 && l.Tests[own.test].Goroutine != goroutine() {
		own.test = own.sender
	}
	return findRow(row, unit)
}

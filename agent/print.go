package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// This file has the hooks on the builtins print and println. The runtime prints each operand by itself, and holds
// a lock for the whole statement, under which a goroutine must neither wait nor be scanned for long. So the operands
// are only copied while the lock is held, and the statement's output is searched once the lock is free.
//
// AddPrinted and TakePrinted may run in the garbage collector, so they store no pointers.

// A Printed names the output of one statement, or none if it is zero.
type Printed int

// printBuffers has a buffer for each statement that is being printed or searched. Unused pages cost no memory.
var printBuffers [64]struct {
	taken  uint64
	length int
	text   [64 << 10]byte // the rest of a longer output is not searched
}

// printing is the statement that holds the runtime's print lock, which also guards this variable.
var printing Printed

// AddPrinted adds bytes to the output of the statement that holds the print lock.
//
//go:noinline
func AddPrinted(b []byte) {
	for i := 0; printing == 0 && i < len(printBuffers); i++ {
		if rt.CompareAndSwap(&printBuffers[i].taken, 0, 1) {
			printBuffers[i].length = 0
			printing = Printed(i + 1)
		}
	}
	if printing != 0 {
		buffer := &printBuffers[printing-1]
		buffer.length += copy(buffer.text[buffer.length:], b)
	}
}

// TakePrinted returns the output of the statement that is about to release the print lock.
// Unless the result is zero, it must be passed to [Hook.Printed].
func TakePrinted() Printed {
	p := printing
	printing = 0
	return p
}

// printStream joins the output of all statements. No object has this address.
const printStream = ^Stream(0)

// Printed shows the output of a statement, if it is safe to do so, and frees its buffer.
//
//go:noinline
func (h Hook) Printed(p Printed, isSafe bool) {
	buffer := &printBuffers[p-1]
	if isSafe && Searching() {
		h.scanGuarded(printStream, "", View(buffer.text[:buffer.length]))
	}
	rt.CompareAndSwap(&buffer.taken, 1, 0)
}

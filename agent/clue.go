package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// Clues are what the agent knows about a match besides its place and its value.
// Package match uses them to decide whether the match is an origin.
type Clues uint64

// The clues.
const (
	// InOperand says that package fmt has found the whole text in one operand, such as an error or a struct.
	InOperand Clues = 1 << iota
	// WasRead says that a library has read the text on this goroutine, and that no probe has matched since.
	WasRead
	// InBytes says that the field which holds the text is a slice of bytes, and no string.
	InBytes
)

// Operand notes whether the text is in what package fmt has just printed for one operand, which is (*output)[start:].
// The call then only passes the text on. The digits of a plain number do not count, because the call makes them.
//
//go:noinline
func Operand(operand any, output *[]byte, start int) {
	if len(*output)-start < shortest {
		return
	}
	t := (*typeDescriptor)((*rt.EmptyInterface)(unsafe.Pointer(&operand)).Type)
	if t == nil || t.isPlainNumber() || state.Query.FindCompleted("", View((*output)[start:])) < 0 {
		return
	}
	call := rt.EnclosingCall(0)
	if call.InScope {
		ownLastMatch().noteOperand(call)
	}
}

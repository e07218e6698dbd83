package agent

import "unsafe"

// A Medium says where a [Command] goes.
type Medium uint64

// The media.
const (
	Database   Medium = iota + 1 // it is SQL
	Web                          // it is a method, a space and a URL
	FileSystem                   // it is a path

	// Only monkeys know of these.
	Network
	Clock
)

// A Command is a text with which a test has asked for something outside the program.
type Command struct {
	Previous uint64 // as [Ledger.Commands]
	Test     uint64
	Medium   Medium
	Text     Span
	Details  Span // for SQL, the driver's package and then each argument, with a zero byte after each

	// The innermost frame in scope, and the function that it calls. They are empty if there is none.
	File, Callee Span
	Line         uint64
}

// MaxCommand is how many bytes of a command are kept.
const MaxCommand = 64 << 10

// Listening lets a hook cost little when nobody wants commands.
func Listening() bool { return Recording() && !recorder.ledger.Hasty || state.Commands && Searching() }

// noted holds hashes of recent commands, so that a loop takes no room.
var noted [1 << 16]uint64

// Send shows a command that has so many arguments. It asks for details only if it keeps them.
//
//go:noinline
func (h Hook) Send(medium Medium, text string, arguments int, details func() string) {
	l := recorder.ledger
	if l == nil {
		h.see(0, "", text)
		return
	}
	text = text[:min(len(text), MaxCommand)]
	c, at := Command{Test: uint64(Owner()), Medium: medium}, enclosingCall(0)
	key := mixText(mix(mix(at.id, c.Test), uint64(arguments)), text)
	if noted[key%uint64(len(noted))] == key {
		return
	}
	noted[key%uint64(len(noted))] = key
	c.Text, c.File, c.Callee, c.Line = l.store(text), l.store(at.file), l.store(at.callee), uint64(at.line)
	if details != nil {
		c.Details = l.store(details())
	}
	place := l.Allocate(unsafe.Sizeof(c)) // last, so that it fails if anything before it has
	if place.Len == 0 {
		add(&l.Lost, 1)
		return
	}
	for stored := &Entries[Command](l, place)[0]; ; {
		c.Previous = add(&l.Commands, 0)
		if *stored = c; swap(&l.Commands, c.Previous, place.At+1) {
			return
		}
	}
}

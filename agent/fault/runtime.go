package fault

import "runtime/debug"

// This file documents what the package needs of the runtime, and has stand-ins
// that serve in rtsearch itself. A probed program has runtime_linked.go instead.

// ownRequestNumber returns the field of the runtime's g that holds the number of the calling goroutine's
// [faultRequest], or zero. A new goroutine starts with the number of its creator.
func ownRequestNumber() *uint32 { return new(uint32) }

// writeRecord writes to the pipe of events. The records of different goroutines do not mix.
func writeRecord([]byte) {}

// panicking returns the message of the calling goroutine's panic, if the goroutine is panicking.
func panicking() (message string, ok bool) { return "", false }

// traceback returns the stacks of all goroutines, as the runtime prints them.
func traceback() string { return string(debug.Stack()) }

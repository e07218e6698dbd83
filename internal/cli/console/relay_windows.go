package console

import "os"

// A Relay is never made on Windows, where the program shares the console.
type Relay struct{}

// NewRelay returns nil.
func NewRelay(Options, ...*os.File) (*Relay, error) { return nil, nil }

// Terminal returns nil.
func (*Relay) Terminal() *os.File { return nil }

// Output returns nil.
func (*Relay) Output() *os.File { return nil }

// Resume does nothing.
func (*Relay) Resume() {}

// Pause does nothing.
func (*Relay) Pause() {}

// Replace does nothing.
func (*Relay) Replace() {}

// Interject calls write.
func (*Relay) Interject(write func()) { write() }

// Interrupt reports false, since there is no terminal to send a Ctrl-C through.
func (*Relay) Interrupt() bool { return false }

// Reset does nothing.
func (*Relay) Reset(bool) {}

// Close does nothing.
func (*Relay) Close() {}

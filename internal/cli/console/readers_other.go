//go:build unix && !linux

package console

// awaitsInput cannot tell on this system, where there is a relay only under the prompt.
func (*Relay) awaitsInput() bool { return true }

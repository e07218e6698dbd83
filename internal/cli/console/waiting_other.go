//go:build unix && !linux

package console

// awaitsInput always reports true, since this system has no way to tell. That does no harm:
// here a relay exists only together with a prompt, and then all keys go to the program anyway.
func (*Relay) awaitsInput() bool { return true }

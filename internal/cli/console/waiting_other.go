//go:build unix && (!linux || debugserver)

package console

// isTransparent says whether a program with a relay can behave in all ways as it would without. Here it cannot: children
// that outlive the program lose their terminal, and typed lines that the program does not read never reach the shell.
const isTransparent = false

// awaitsInput always reports true, since this system has no way to tell. That does no harm:
// here a relay exists only together with a prompt, and then all keys go to the program anyway.
func (*Relay) awaitsInput() bool { return true }

package screen

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"
)

// A query is a sequence that the terminal answers, as if the answer were typed.

// TakeQueried reports whether the program has sent a query since the last call.
func (t *Tracker) TakeQueried() bool {
	queried := t.queried
	t.queried = false
	return queried
}

// isCSIQuery reports whether a CSI sequence is a query.
func isCSIQuery(cmd ansi.Cmd) bool {
	switch cmd.Final() {
	case 'c', 'n', 't': // the device's attributes, its status or the cursor's position, and the window's size
		return true
	case 'p': // the state of a mode
		return cmd.Intermediate() == '$'
	case 'u': // the flags of the kitty keyboard
		return cmd.Prefix() == '?'
	case 'q': // the terminal's version
		return cmd.Prefix() == '>'
	}
	return false
}

// handleOSC notes a query for a colour or the clipboard, and leaves the other OSC sequences to t.modes.
func (t *Tracker) handleOSC(cmd int, data []byte) {
	t.queried = t.queried || bytes.HasSuffix(data, []byte(";?"))
	t.modes.handleOSC(cmd, data)
}

// handleDCS notes a query for a setting or a capability.
func (t *Tracker) handleDCS(cmd ansi.Cmd, _ ansi.Params, _ []byte) {
	t.queried = t.queried || cmd.Final() == 'q' && cmd.Intermediate() != 0
}

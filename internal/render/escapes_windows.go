package render

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableEscapes makes a console act on escape sequences, which it would otherwise print. It reports whether the console can do that.
// The mode stays on, since other processes may share the console. A shell sets its own modes when it gets the console back.
func EnableEscapes(console *os.File) bool {
	const wanted = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	handle := windows.Handle(console.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(handle, &mode); err != nil {
		return false
	}
	return mode&wanted == wanted || windows.SetConsoleMode(handle, mode|wanted) == nil
}

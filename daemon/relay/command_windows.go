package relay

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// commandAttributes gives a command a console of its own with no window, unless it is interactive.
// So it can neither ask at the user's console, nor be ended by Ctrl-C there.
func commandAttributes(interactive bool) *syscall.SysProcAttr {
	if interactive {
		return nil
	}
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

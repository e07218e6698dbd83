package relay

import "syscall"

// commandAttributes gives a command no window, unless it is interactive.
func commandAttributes(interactive bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: !interactive}
}

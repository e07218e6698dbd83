package relay

import "syscall"

// commandAttributes keeps a command from the terminal unless it is interactive.
func commandAttributes(interactive bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: !interactive}
}

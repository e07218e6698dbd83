package relay

import "syscall"

// commandAttributes keeps a command from the terminal unless it is interactive, and ends it if this process is killed.
func commandAttributes(interactive bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: !interactive, Pdeathsig: syscall.SIGTERM}
}

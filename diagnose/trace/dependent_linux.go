package trace

import "syscall"

// dependent makes a program end with this process, even if that is killed.
func dependent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

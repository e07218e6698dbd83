package child

import "syscall"

// Dependent makes a program end with this process, even if that is killed.
func Dependent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

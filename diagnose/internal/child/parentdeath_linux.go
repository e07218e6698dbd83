package child

import "syscall"

// endWithParent returns attributes with which a program ends when rtsearch does, even if rtsearch is killed.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

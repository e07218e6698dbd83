//go:build unix

package host

import "syscall"

// detached returns the attributes that start a process apart from the terminal and the process group of this one.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

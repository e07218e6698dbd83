//go:build !linux

package child

import "syscall"

// Dependent has no effect here.
func Dependent() *syscall.SysProcAttr { return new(syscall.SysProcAttr) }

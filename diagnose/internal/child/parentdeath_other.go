//go:build !linux

package child

import "syscall"

// endWithParent returns empty attributes, because only Linux can end a program when its parent ends.
func endWithParent() *syscall.SysProcAttr { return new(syscall.SysProcAttr) }

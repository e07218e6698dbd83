//go:build unix && !linux

package child

import "syscall"

// endWithParent returns empty attributes, because no Unix but Linux can end a program when its parent ends.
func endWithParent() *syscall.SysProcAttr { return new(syscall.SysProcAttr) }

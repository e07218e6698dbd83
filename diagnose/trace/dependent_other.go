//go:build !linux

package trace

import "syscall"

func dependent() *syscall.SysProcAttr { return nil }

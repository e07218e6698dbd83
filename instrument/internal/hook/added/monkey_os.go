//go:build ignore

// This file is added to package os, in a build for monkeys.

package os

import (
	"syscall"

	rtsearch_fault "runtime.rtsearch/agent/fault"
)

func rtsearch_errno(fault rtsearch_fault.Kind) error {
	if fault == rtsearch_fault.FileMissing {
		return syscall.ENOENT
	}
	return syscall.EIO
}

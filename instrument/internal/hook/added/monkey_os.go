//go:build ignore

// This file is added to package os, in a build for monkeys.

package os

import (
	"syscall"

	rtsearch_agent "runtime.rtsearch/agent"
)

func rtsearch_errno(fault rtsearch_agent.Fault) error {
	if fault == rtsearch_agent.FileMissing {
		return syscall.ENOENT
	}
	return syscall.EIO
}

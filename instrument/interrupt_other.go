//go:build !windows

package instrument

import "syscall"

// InterruptCode is the exit code of a program that Ctrl-C has ended.
const InterruptCode = 128 + int(syscall.SIGINT)

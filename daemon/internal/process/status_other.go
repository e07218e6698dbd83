//go:build !linux || debugserver

// Only Linux offers what status_linux.go reads, so these functions report nothing.

package process

// InterruptPending reports false, because the pending signals of a program cannot be read here.
func (*Process) InterruptPending() bool { return false }

// EndPending reports false, for the same reason.
func (*Process) EndPending() bool { return false }

// Exists reports false, since no descendant is followed here.
func Exists(int) bool { return false }

func tracerPid(int) int { return 0 }

func ptraceScope() int { return 0 }

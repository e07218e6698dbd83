//go:build !linux || debugserver

// Only Linux offers what status_linux.go reads, so these functions report little.

package process

// InterruptPending reports whether Ctrl-C has sent a signal to the stopped program, if the backend can tell.
func (p *Process) InterruptPending() bool {
	backend, ok := p.backend.(interface{ interruptPending() bool })
	return ok && !p.ended && backend.interruptPending()
}

// EndPending reports false, because the pending signals of a program cannot be read here.
func (*Process) EndPending() bool { return false }

// Exists reports false, since no descendant is followed here.
func Exists(int) bool { return false }

func tracerPid(int) int { return 0 }

func ptraceScope() int { return 0 }

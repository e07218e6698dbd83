//go:build !(linux && (amd64 || arm64)) && !darwin && !windows

package process

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// A delveBackend stands for Delve's own backend for the system. That offers nothing beyond Delve's
// commands, so most methods do nothing.
type delveBackend struct {
	launched *os.Process // nil if the program was attached to
}

// launch starts a program under Delve, stopped before its first instruction.
func launch(config *debugger.Config, command, env []string, stdin *os.File) (*debugger.Debugger, backend, error) {
	if own := os.Stdin; stdin != own {
		// Delve takes no open file for standard input. It passes on whatever os.Stdin is.
		defer func() { os.Stdin = own }()
		os.Stdin = stdin
	}
	if env != nil {
		// Delve cannot be given an environment. The program inherits it from this process.
		own := os.Environ()
		defer replaceEnviron(own)
		replaceEnviron(env)
	}
	d, err := debugger.New(config, command)
	if err != nil {
		return nil, nil, err
	}
	program, _ := os.FindProcess(d.ProcessPid()) // A program that is gone needs no killing.
	return d, &delveBackend{launched: program}, nil
}

// replaceEnviron makes env the environment of this process.
func replaceEnviron(env []string) {
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // This fails only for the entries of Windows that have no name, such as "=C:".
	}
}

// attach puts a running process under Delve, and stops it.
func attach(pid int, _ *debugInfoCache) (*debugger.Debugger, backend, error) {
	d, err := debugger.New(&debugger.Config{Backend: "default", AttachPid: pid}, nil)
	return d, new(delveBackend), err
}

func (*delveBackend) Poll() error                           { return nil }
func (*delveBackend) CatchBreakpointCalls(bool)             {}
func (*delveBackend) SetReadDeadline(time.Time)             {}
func (*delveBackend) Debugger() (*debugger.Debugger, error) { return nil, errors.ErrUnsupported }
func (*delveBackend) Close() error                          { return nil }

// Abandon kills a launched program. An attached program is released only when this process ends.
func (b *delveBackend) Abandon() {
	if b.launched != nil {
		_ = b.launched.Kill()
	}
}

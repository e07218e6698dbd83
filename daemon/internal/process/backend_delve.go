//go:build !(linux && (amd64 || arm64))

package process

import (
	"errors"
	"os"
	"time"

	"github.com/go-delve/delve/service/debugger"
)

// A delveBackend is Delve's own backend for the system, which offers nothing beyond its commands.
type delveBackend struct {
	launched *os.Process // nil if the program was attached to
}

func launch(config *debugger.Config, command []string) (*debugger.Debugger, backend, error) {
	d, err := debugger.New(config, command)
	if err != nil {
		return nil, nil, err
	}
	program, _ := os.FindProcess(d.ProcessPid()) // one that is gone needs no killing
	return d, &delveBackend{launched: program}, nil
}

func attach(pid int) (*debugger.Debugger, backend, error) {
	d, err := debugger.New(&debugger.Config{Backend: "default", AttachPid: pid}, nil)
	return d, new(delveBackend), err
}

func (*delveBackend) Poll() error                           { return nil }
func (*delveBackend) CatchBreakpointCalls(bool)             {}
func (*delveBackend) SetReadDeadline(time.Time)             {}
func (*delveBackend) Debugger() (*debugger.Debugger, error) { return nil, errors.ErrUnsupported }
func (*delveBackend) Close() error                          { return nil }

// Abandon kills a launched program. One that was attached to is released when this process ends.
func (b *delveBackend) Abandon() {
	if b.launched != nil {
		_ = b.launched.Kill()
	}
}

func isExec(error) bool { return false }

func (*Process) keepJournal() error { return nil }

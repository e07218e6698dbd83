//go:build windows && !amd64 && !exp.winarm64

package debugger

import (
	"errors"
	"net"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
)

// A Debugger is never made in this build. It has the methods of Delve's that rtsearch calls.
type Debugger struct{ methods }

type methods interface {
	AmendBreakpoint(*api.Breakpoint) error
	Breakpoints(all bool) []*api.Breakpoint
	CancelNext() error
	ClearBreakpoint(*api.Breakpoint) (*api.Breakpoint, error)
	Command(command *api.DebuggerCommand, resumed, clientStatus chan struct{}, events func(*proc.Event)) (*api.DebuggerState, error)
	CreateBreakpoint(request *api.Breakpoint, location string, substitutePath [][2]string, suspended bool) (*api.Breakpoint, error)
	Detach(kill bool) error
	FindBreakpoint(id int) *api.Breakpoint
	FindLocation(goroutine int64, frame, deferredCall int, location string, nonExecutable bool, substitutePath [][2]string) ([]api.Location, string, error)
	LockTargetGroup() (_ *proc.TargetGroup, unlock func())
}

// A Config has the fields of Delve's that rtsearch sets.
type Config struct {
	Backend, WorkingDir, TTY, Stdin string
	Foreground                      bool
	Stdout, Stderr                  proc.OutputRedirect
}

// Check returns an error, because this build of rtsearch has no debugger.
func Check() error {
	return errors.New("this rtsearch has no debugger for windows/arm64, so it cannot pause a program; " +
		"use a release, or install it with 'go install -tags=exp.winarm64'; where and trace need no debugger")
}

// OfGroup returns the error of [Check].
func OfGroup(*proc.TargetGroup) (*Debugger, error) { return nil, Check() }

// ServeDAP closes the connection.
func ServeDAP(conn net.Conn, _ *Debugger) { _ = conn.Close() }

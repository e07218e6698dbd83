//go:build !windows || amd64 || exp.winarm64

package debugger

import (
	"net"

	"github.com/go-delve/delve/service"
	"github.com/go-delve/delve/service/dap"
	"github.com/go-delve/delve/service/debugger"
)

type (
	// A Debugger controls one program.
	Debugger = debugger.Debugger
	// A Config says how a Debugger gets its program.
	Config = debugger.Config
)

// New launches a command, or attaches to the process that config names.
func New(config *Config, command []string) (*Debugger, error) { return debugger.New(config, command) }

// ServeDAP runs Delve's own DAP server on a debugger, until the connection is closed.
func ServeDAP(conn net.Conn, d *Debugger) {
	// Without AcceptMulti, the server would signal that the debugger is to stop when its connection ends.
	config := &dap.Config{Config: &service.Config{AcceptMulti: true}, StopTriggered: make(chan struct{})}
	dap.NewSession(conn, config, d).ServeDAPCodec()
}

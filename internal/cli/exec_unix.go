//go:build unix

package cli

import (
	"os"
	"syscall"
)

// commandSignals are passed on to a command, as the terminationSignals are.
var commandSignals = []os.Signal{syscall.SIGINT, syscall.SIGUSR1, syscall.SIGUSR2}

// signalCommand passes a signal on to a command. Those that a key can cause go to its whole
// process group, as they would from a terminal. If the command has just ended, nothing happens.
func (c *connection) signalCommand(pid int, received os.Signal) {
	signal := received.(syscall.Signal)
	switch {
	case signal != syscall.SIGINT && signal != syscall.SIGQUIT:
		_ = syscall.Kill(pid, signal)
	case c.relay == nil:
		_ = syscall.Kill(-pid, signal)
	case signal == syscall.SIGINT: // The relay passes SIGQUIT on by itself.
		c.relay.Interrupt()
	}
}

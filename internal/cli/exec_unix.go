//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// commandSignals are passed on to a command, as the terminationSignals are.
var commandSignals = []os.Signal{syscall.SIGINT, syscall.SIGUSR1, syscall.SIGUSR2}

// underNohup says that this process was started with SIGHUP ignored, as a plain run of the command would have been.
var underNohup = signal.Ignored(syscall.SIGHUP)

// signalCommand passes a signal on to a command. Those that a key can cause go to its whole
// process group, as they would from a terminal. If the command has just ended, nothing happens.
func (c *connection) signalCommand(pid int, received os.Signal) {
	number := received.(syscall.Signal)
	switch {
	case number == syscall.SIGHUP && underNohup:
	case number != syscall.SIGINT && number != syscall.SIGQUIT:
		_ = syscall.Kill(pid, number)
	case c.relay == nil:
		_ = syscall.Kill(-pid, number)
	case number == syscall.SIGINT: // The relay passes SIGQUIT on by itself.
		c.relay.Interrupt()
	}
}

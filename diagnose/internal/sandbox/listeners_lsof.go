//go:build unix && !linux

package sandbox

// This file finds out with lsof whether a port of this machine has a listener, and whose the listener is.

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// listenerAt says whose server the process pid would reach at an endpoint of this machine. The hooks report
// most of the program's own listeners, so it is mostly asked about a child's listeners. The caller holds b.mu.
func (b *Box) listenerAt(pid int, to endpoint) listenerKind {
	args := []string{"-nP", "-t", fmt.Sprintf("-i%s:%d", to.network, to.Port())}
	if to.network == "tcp" {
		args = append(args, "-sTCP:LISTEN")
	}
	output, _ := exec.Command("/usr/sbin/lsof", args...).Output() // lsof fails if it finds nothing
	holders := strings.Fields(string(output))
	if len(holders) == 0 {
		if isBound(to) { // lsof does not show the processes of other users
			return foreignListener
		}
		return noListener
	}
	members := child.TreeIDs(b.leadersWith(pid))
	for _, holder := range holders {
		id, _ := strconv.Atoi(holder)
		if !slices.Contains(members, id) {
			return foreignListener
		}
	}
	return ownListener
}

// isBound reports whether some socket may be bound to an endpoint.
// It tries to bind the endpoint itself, so that a server there receives nothing.
func isBound(to endpoint) bool {
	var socket io.Closer
	var err error
	if to.network == "tcp" {
		socket, err = net.Listen("tcp", to.AddrPort.String())
	} else {
		socket, err = net.ListenPacket("udp", to.AddrPort.String())
	}
	if err == nil {
		_ = socket.Close()
	}
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, syscall.EACCES)
}

// isAbstractNameTaken reports false, because only Linux has abstract names for Unix sockets.
func isAbstractNameTaken(string) bool { return false }

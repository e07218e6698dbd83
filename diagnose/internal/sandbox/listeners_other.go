//go:build !linux

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// ownerOf says whose server a process would reach at an endpoint. The lock is held.
// The hooks report the program's own listeners, so this is needed only for the servers of its children.
func (b *Box) ownerOf(pid int, to endpoint) owner {
	args := []string{"-nP", "-t", fmt.Sprintf("-i%s:%d", to.network, to.Port())}
	if to.network == "tcp" {
		args = append(args, "-sTCP:LISTEN")
	}
	output, _ := exec.Command("/usr/sbin/lsof", args...).Output() // it fails if it finds nothing
	holders := strings.Fields(string(output))
	if len(holders) == 0 {
		if isBound(to) { // by a process of another user, which lsof does not show
			return stranger
		}
		return nobody
	}
	members := child.TreeIDs(b.leadersWith(pid))
	for _, holder := range holders {
		if id, _ := strconv.Atoi(holder); !slices.Contains(members, id) {
			return stranger
		}
	}
	return thisRun
}

// isBound reports whether a socket has an endpoint, without sending it anything.
func isBound(to endpoint) bool {
	var (
		socket interface{ Close() error }
		err    error
	)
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

// isAbstractNameTaken is false, since only Linux has such names.
func isAbstractNameTaken(string) bool { return false }

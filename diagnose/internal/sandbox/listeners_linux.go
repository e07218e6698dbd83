package sandbox

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// ownerOf says whose server a process would reach at an endpoint. The lock is held.
func (b *Box) ownerOf(pid int, to endpoint) owner {
	sockets, err := listeningSockets(to)
	if err != nil {
		return stranger
	}
	if len(sockets) == 0 {
		return nobody
	}
	own := b.run.network.ownSockets
	isForeign := func(socket string) bool { return !own[socket] }
	if slices.ContainsFunc(sockets, isForeign) {
		for _, member := range child.TreeIDs(b.leadersWith(pid)) {
			for _, file := range openFiles(member) {
				own[file] = true
			}
		}
	}
	if slices.ContainsFunc(sockets, isForeign) {
		return stranger
	}
	return thisRun
}

// openFiles returns the targets of the links in /proc/PID/fd, or nil if the process has ended.
func openFiles(pid int) []string {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return nil
	}
	targets, _ := process.FileDescriptorTargets()
	return targets
}

// listeningSockets returns the sockets that could receive at an endpoint, as the links in /proc/PID/fd name them.
func listeningSockets(to endpoint) ([]string, error) {
	sockets, err := searchTable("/proc/net/"+to.network, to)
	more, _ := searchTable("/proc/net/"+to.network+"6", to) // a kernel may lack IPv6
	return append(sockets, more...), err
}

// searchTable finds the sockets for an endpoint in one table of /proc/net.
// Package procfs would parse the whole table, with all of the machine's connections.
func searchTable(path string, to endpoint) (sockets []string, _ error) {
	const (
		localAddress, state, inode = 1, 3, 9 // columns
		listening                  = "0A"
	)
	table, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	lines := bufio.NewScanner(table)
	lines.Scan() // the heading
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) <= inode {
			continue
		}
		if to.network == "tcp" && fields[state] != listening {
			break // the listeners come first, and there can be very many connections
		}
		at := parseTableAddress(fields[localAddress])
		if at.Port() == to.Port() && (at.Addr().IsUnspecified() || to.Addr().IsUnspecified() || at.Addr() == to.Addr()) {
			sockets = append(sockets, "socket:["+fields[inode]+"]")
		}
	}
	return sockets, lines.Err()
}

// parseTableAddress parses an address such as 0100007F:1F90, whose IP is made of words in the machine's byte order.
func parseTableAddress(text string) netip.AddrPort {
	host, port, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(host)
	for i := 0; i+4 <= len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	ip, _ := netip.AddrFromSlice(raw)
	number, _ := strconv.ParseUint(port, 16, 16)
	return netip.AddrPortFrom(ip.Unmap(), uint16(number))
}

// isAbstractNameTaken reports whether a Unix socket has a name that starts with @.
// Package procfs would cut a name off at its first space.
func isAbstractNameTaken(name string) bool {
	table, _ := os.ReadFile("/proc/net/unix") // without it, the name counts as free
	return strings.Contains(string(table), " "+name+"\n")
}

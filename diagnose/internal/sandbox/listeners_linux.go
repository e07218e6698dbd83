package sandbox

// This file finds out from /proc whether a port of this machine has a listener, and whose the listener is.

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

// listenerAt says whose server the process pid would reach at an endpoint of this machine.
// If that cannot be found out, the server counts as foreign. The caller holds b.mu.
func (b *Box) listenerAt(pid int, to endpoint) listenerKind {
	sockets, err := listeningSockets(to)
	if err != nil {
		return foreignListener
	}
	if len(sockets) == 0 {
		return noListener
	}
	own := b.run.network.ownSockets
	isForeign := func(socket string) bool { return !own[socket] }
	if slices.ContainsFunc(sockets, isForeign) {
		// The box may not have seen the socket being bound, so it looks through the run's open files.
		for _, member := range child.TreeIDs(b.leadersWith(pid)) {
			for _, file := range openFiles(member) {
				own[file] = true
			}
		}
	}
	if slices.ContainsFunc(sockets, isForeign) {
		return foreignListener
	}
	return ownListener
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

// listeningSockets returns the sockets that could receive at an endpoint.
// It names them as the links in /proc/PID/fd do, as in "socket:[1234]".
func listeningSockets(to endpoint) ([]string, error) {
	ipv4, err := searchSocketTable("/proc/net/"+to.network, to)
	ipv6, _ := searchSocketTable("/proc/net/"+to.network+"6", to) // a kernel may lack IPv6
	return append(ipv4, ipv6...), err
}

// searchSocketTable returns the sockets in one table of /proc/net that could receive at an endpoint.
// It does not use package procfs, which would parse the whole table, with all of the machine's connections.
func searchSocketTable(path string, to endpoint) (sockets []string, _ error) {
	const (
		addressColumn  = 1
		stateColumn    = 3
		inodeColumn    = 9
		stateListening = "0A"
	)
	table, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	lines := bufio.NewScanner(table)
	lines.Scan() // skip the heading
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) <= inodeColumn {
			continue
		}
		if to.network == "tcp" && fields[stateColumn] != stateListening {
			break // the listeners come first, and there can be very many connections
		}
		bound := parseTableAddress(fields[addressColumn])
		sameHost := bound.Addr().IsUnspecified() || to.Addr().IsUnspecified() || bound.Addr() == to.Addr()
		if sameHost && bound.Port() == to.Port() {
			sockets = append(sockets, "socket:["+fields[inodeColumn]+"]")
		}
	}
	return sockets, lines.Err()
}

// parseTableAddress parses an address of a table in /proc/net, such as 0100007F:1F90 for 127.0.0.1:8080.
// The table prints an IP address as 32-bit words, each read in the machine's byte order.
func parseTableAddress(text string) netip.AddrPort {
	hostHex, portHex, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(hostHex)
	for i := 0; i+4 <= len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	ip, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(portHex, 16, 16)
	return netip.AddrPortFrom(ip.Unmap(), uint16(port))
}

// isAbstractNameTaken reports whether some Unix socket has the given abstract name, which starts with @.
// It does not use package procfs, which would cut a name off at its first space.
func isAbstractNameTaken(name string) bool {
	table, _ := os.ReadFile("/proc/net/unix") // without the table, the name counts as free
	return strings.Contains(string(table), " "+name+"\n")
}

package sandbox

// This file parses the addresses of sockets, and knows which addresses belong to this machine or are allowed.

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// A socketAddress is where a socket binds or connects. At most one of its fields is set.
// It is zero for an address family that the sandbox does not check.
type socketAddress struct {
	ip       netip.AddrPort
	unixPath string // an absolute path, or an abstract name that starts with @
}

// parseSockaddr parses a struct sockaddr. The relative path of a Unix socket is taken to start at dir.
func parseSockaddr(raw []byte, dir string) socketAddress {
	if len(raw) < 3 {
		return socketAddress{}
	}
	family := binary.NativeEndian.Uint16(raw)
	if runtime.GOOS == "darwin" { // the struct starts with a byte for its length, and a byte for the family
		family = uint16(raw[1])
	}
	var ip netip.Addr
	switch {
	case family == syscall.AF_INET && len(raw) >= 8:
		ip = netip.AddrFrom4([4]byte(raw[4:]))
	case family == syscall.AF_INET6 && len(raw) >= 24:
		ip = netip.AddrFrom16([16]byte(raw[8:])).Unmap()
	case family == syscall.AF_UNIX:
		return socketAddress{unixPath: parseUnixPath(raw[2:], dir)}
	default:
		return socketAddress{}
	}
	port := binary.BigEndian.Uint16(raw[2:])
	return socketAddress{ip: netip.AddrPortFrom(ip, port)}
}

// parseUnixPath parses the field sun_path of a struct sockaddr_un. A leading zero byte marks an abstract name.
func parseUnixPath(raw []byte, dir string) string {
	if raw[0] == 0 {
		return "@" + strings.TrimRight(string(raw[1:]), "\x00")
	}
	path, _, _ := strings.Cut(string(raw), "\x00")
	switch {
	case filepath.IsAbs(path):
		return path
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, it lacks only its drive
		return filepath.VolumeName(dir) + path
	}
	return dir + "/" + path
}

// isAbstract reports whether the name of a Unix socket is an abstract name, and not a path.
func isAbstract(name string) bool { return strings.HasPrefix(name, "@") }

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// canonical returns the form in which the sandbox compares an IP address. It maps ::1 and the unspecified
// addresses to 127.0.0.1, because a client that dials "localhost" tries several of them in turn.
func canonical(ip netip.Addr) netip.Addr {
	ip = ip.Unmap().WithZone("")
	if ip.IsUnspecified() || ip == netip.IPv6Loopback() {
		return localhost
	}
	return ip
}

// isLocal reports whether an IP address belongs to this machine.
func isLocal(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsUnspecified() || slices.Contains(interfaceAddresses(), ip)
}

// interfaceAddresses returns the IP addresses of this machine's network interfaces.
var interfaceAddresses = sync.OnceValue(func() (ips []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // if this fails, only loopback addresses count as local
	for _, a := range addresses {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			ips = append(ips, prefix.Addr().Unmap())
		}
	}
	return ips
})

// nameServers returns the canonical addresses of the DNS servers that this machine is set up to use.
// C code and child processes have no hooks, and so need those servers to look up an allowed host.
var nameServers = sync.OnceValue(func() (ips []netip.Addr) {
	if runtime.GOOS == "windows" { // a service of the system makes the queries
		return nil
	}
	config, _ := os.ReadFile("/etc/resolv.conf") // without the file, there are no name servers
	for line := range strings.Lines(string(config)) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] == "nameserver" {
			if ip, err := netip.ParseAddr(fields[1]); err == nil {
				ips = append(ips, canonical(ip))
			}
		}
	}
	return ips
})

// A serverList holds the servers that the user has allowed.
type serverList struct {
	addresses   []netip.AddrPort        // canonical addresses; port zero stands for every port
	unixSockets []string                // abstract names, named pipes, and paths with their symbolic links resolved
	hosts       map[string][]netip.Addr // the addresses of each allowed host, by its [normalizeHost] name
}

// resolveServers parses the servers that the user has allowed. It looks each host up once, and the
// hooks hand the results to the program, so that the program gets the very addresses that are allowed.
func resolveServers(ctx context.Context, allowed []string) (*serverList, error) {
	list := &serverList{hosts: make(map[string][]netip.Addr)}
	for _, text := range allowed {
		server, err := permit.ParseServer(text)
		if err != nil {
			return nil, err
		}
		switch {
		case isAbstract(server.Socket):
			list.unixSockets = append(list.unixSockets, server.Socket)
		case strings.HasPrefix(filepath.FromSlash(server.Socket), `\\.\`): // realPath would connect to this named pipe
			list.unixSockets = append(list.unixSockets, filepath.FromSlash(server.Socket))
		case server.Socket != "":
			list.unixSockets = append(list.unixSockets, realPath(server.Socket))
		default:
			if err := list.addHost(ctx, server.Host, server.Port); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

// addHost looks a host up, and allows the given port at each of its addresses.
func (l *serverList) addHost(ctx context.Context, host string, port uint16) error {
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return fmt.Errorf("cannot allow %s: %w", host, err)
	}
	name := normalizeHost(host)
	for _, ip := range ips {
		l.addresses = append(l.addresses, netip.AddrPortFrom(canonical(ip), port))
		if !slices.Contains(l.hosts[name], ip.Unmap()) {
			l.hosts[name] = append(l.hosts[name], ip.Unmap())
		}
	}
	return nil
}

// normalizeHost returns a host's name in lower case, with no final dot.
func normalizeHost(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// allows reports whether the user has allowed a port at a canonical address.
func (l *serverList) allows(to netip.AddrPort) bool {
	everyPort := netip.AddrPortFrom(to.Addr(), 0)
	return slices.Contains(l.addresses, to) || slices.Contains(l.addresses, everyPort)
}

// allowsSomePort reports whether the user has allowed any port at a canonical address.
func (l *serverList) allowsSomePort(ip netip.Addr) bool {
	return slices.ContainsFunc(l.addresses, func(a netip.AddrPort) bool { return a.Addr() == ip })
}

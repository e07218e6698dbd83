package sandbox

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// An address is where a socket binds or connects. It is zero for a family that the sandbox does not check.
type address struct {
	ip   netip.AddrPort
	path string // of a Unix socket: absolute, or an abstract name that starts with @
}

// parseAddress parses a struct sockaddr. A relative path starts at dir.
func parseAddress(raw []byte, dir string) address {
	if len(raw) < 3 {
		return address{}
	}
	family := binary.NativeEndian.Uint16(raw)
	if runtime.GOOS == "darwin" { // where the length comes first
		family = uint16(raw[1])
	}
	switch {
	case family == syscall.AF_INET && len(raw) >= 8:
		return address{ip: netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:]))}
	case family == syscall.AF_INET6 && len(raw) >= 24:
		return address{ip: netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), binary.BigEndian.Uint16(raw[2:]))}
	case family != syscall.AF_UNIX:
		return address{}
	case raw[2] == 0:
		return address{path: "@" + strings.TrimRight(string(raw[3:]), "\x00")}
	}
	path, _, _ := strings.Cut(string(raw[2:]), "\x00")
	if !strings.HasPrefix(path, "/") {
		path = dir + "/" + path
	}
	return address{path: path}
}

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// canonical returns one address for all that mean "localhost", which a client tries in turn.
func canonical(ip netip.Addr) netip.Addr {
	ip = ip.Unmap().WithZone("")
	if ip.IsUnspecified() || ip == netip.IPv6Loopback() {
		return localhost
	}
	return ip
}

// isLocal reports whether an address is one of this machine.
func isLocal(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsUnspecified() || slices.Contains(interfaceAddresses(), ip)
}

var interfaceAddresses = sync.OnceValue(func() (ips []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // without them, only loopback counts as this machine
	for _, a := range addresses {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			ips = append(ips, prefix.Addr().Unmap())
		}
	}
	return ips
})

// nameServers returns the resolvers of this machine, which C code and children need to look up an allowed host.
var nameServers = sync.OnceValue(func() (ips []netip.Addr) {
	config, _ := os.ReadFile("/etc/resolv.conf") // without it, there are none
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
	addresses []netip.AddrPort        // canonical; port zero stands for every port
	sockets   []string                // with no symbolic link
	names     map[string][]netip.Addr // in lower case, with no final dot
}

// resolveServers looks each name up once, so that a program gets the very addresses that are allowed.
func resolveServers(ctx context.Context, allowed []string) (*serverList, error) {
	list := &serverList{names: make(map[string][]netip.Addr)}
	for _, text := range allowed {
		server, err := permit.ParseServer(text)
		switch {
		case err != nil:
			return nil, err
		case strings.HasPrefix(server.Socket, "@"):
			list.sockets = append(list.sockets, server.Socket)
			continue
		case server.Socket != "":
			list.sockets = append(list.sockets, realPath(server.Socket))
			continue
		}
		ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", server.Host)
		if err != nil {
			return nil, fmt.Errorf("cannot allow %s: %w", server.Host, err)
		}
		name := hostKey(server.Host)
		for _, ip := range ips {
			list.addresses = append(list.addresses, netip.AddrPortFrom(canonical(ip), server.Port))
			if !slices.Contains(list.names[name], ip.Unmap()) {
				list.names[name] = append(list.names[name], ip.Unmap())
			}
		}
	}
	return list, nil
}

func hostKey(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

// has takes a canonical address.
func (l *serverList) has(to netip.AddrPort) bool {
	return slices.Contains(l.addresses, to) || slices.Contains(l.addresses, netip.AddrPortFrom(to.Addr(), 0))
}

// hasHost reports whether any port of a canonical address is allowed.
func (l *serverList) hasHost(ip netip.Addr) bool {
	return slices.ContainsFunc(l.addresses, func(a netip.AddrPort) bool { return a.Addr() == ip })
}

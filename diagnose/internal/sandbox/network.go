package sandbox

import (
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// networkState is what a box knows about the sockets of one run.
type networkState struct {
	// likeBaseline is set for a baseline and for its mutants. They look up any name, and keep their proxies.
	likeBaseline bool
	recording    bool
	servers      map[string]bool // where a baseline has connected

	ownPorts   map[endpoint]bool // where a process of the run is known to listen
	ownPaths   map[string]bool   // the same for Unix sockets
	ownSockets map[string]bool   // the inodes of its sockets, as far as the kernel has shown them
}

func newNetworkState() networkState {
	return networkState{servers: make(map[string]bool), ownPorts: make(map[endpoint]bool), ownPaths: make(map[string]bool), ownSockets: make(map[string]bool)}
}

// An endpoint is a port of this machine.
type endpoint struct {
	network string // "tcp" or "udp"
	netip.AddrPort
}

// An owner says whose server listens at an endpoint.
type owner int

const (
	nobody owner = iota
	thisRun
	stranger
)

// RecordServers lets this run connect anywhere. [Box.RecordedServers] says where it has.
func (b *Box) RecordServers() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.network.likeBaseline, b.run.network.recording = true, true
}

// RecordedServers returns the addresses and the sockets that a recorded run has connected to, other than its own, sorted.
func (b *Box) RecordedServers() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.run.network.servers))
}

// AllowServers lets this run connect to the [Box.RecordedServers] of another.
func (b *Box) AllowServers(servers []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.network.likeBaseline = true
	for _, server := range servers {
		b.run.network.servers[server] = true
	}
}

// checkSocket judges a call on a socket by a process. The lock is held.
func (b *Box) checkSocket(pid int, question agent.Question, network string, a address) answer {
	switch {
	case question == agent.MayConnect && a.path != "":
		return b.checkUnixConnect(pid, a.path)
	case question == agent.MayConnect && a.ip.IsValid():
		return b.checkConnect(pid, endpoint{network, a.ip})
	case question == agent.MayBind && a.path != "":
		return b.checkUnixBind(pid, a.path)
	case question == agent.HasBound && a.ip.Port() != 0:
		b.run.network.ownPorts[endpoint{network, netip.AddrPortFrom(canonical(a.ip.Addr()), a.ip.Port())}] = true
	}
	return proceed
}

func (b *Box) checkConnect(pid int, to endpoint) answer {
	n := &b.run.network
	known := endpoint{to.network, netip.AddrPortFrom(canonical(to.Addr()), to.Port())}
	const dns = 53
	if n.ownPorts[known] || b.sandbox.servers.has(known.AddrPort) || to.Port() == dns && slices.Contains(nameServers(), known.Addr()) {
		return proceed
	}
	// To sort the addresses of a host, resolvers connect a UDP socket to each, and send nothing.
	sorting := to.network == "udp" && (to.Port() == 0 || to.Port() == dns && (isLocal(to.Addr()) || b.sandbox.servers.hasHost(known.Addr())))
	if sorting {
		return syscall.EACCES
	}
	if isLocal(to.Addr()) && !n.servers[known.String()] {
		switch b.ownerOf(pid, to) {
		case thisRun:
			n.ownPorts[known] = true
			return proceed
		case nobody:
			if to.network == "udp" {
				return proceed
			}
			if !n.recording { // a firewall may forward the port, so the kernel must not try
				return syscall.ECONNREFUSED
			}
		}
	}
	return b.checkServer(known.String())
}

// checkServer judges a connection to a server that the run has not started, and that no flag names.
func (b *Box) checkServer(server string) answer {
	n := &b.run.network
	if n.recording {
		n.servers[server] = true
	}
	if n.servers[server] {
		return proceed
	}
	b.refuseServer(server)
	return syscall.EACCES
}

func (b *Box) refuseServer(server string) {
	b.refuse(permit.Refusal{Kind: permit.Connect, Target: server, Flag: "--" + permit.ConnectFlag + "=" + server})
}

// nameServices are where the C library asks for the names of users, groups and hosts.
var nameServices = []string{"/run/nscd", "/var/run/nscd", "/run/nslcd", "/run/systemd/userdb", "/run/systemd/resolve", "/var/lib/sss/pipes/nss"}

func (b *Box) checkUnixConnect(pid int, path string) answer {
	if !strings.HasPrefix(path, "@") {
		resolved, err := b.resolve(pid, path, true)
		if err != nil {
			return errnoOf(err)
		}
		info, err := os.Lstat(resolved)
		if err != nil {
			return errnoOf(err)
		}
		if info.Mode().Type() != fs.ModeSocket {
			return proceed // and fail
		}
		path = resolved
	}
	if path == b.socket || b.Contains(path) || b.run.network.ownPaths[path] || withinAny(path, nameServices) || slices.Contains(b.sandbox.servers.sockets, path) {
		return proceed
	}
	return b.checkServer(path)
}

func (b *Box) checkUnixBind(pid int, path string) answer {
	if strings.HasPrefix(path, "@") {
		if !isAbstractNameTaken(path) {
			b.run.network.ownPaths[path] = true
		}
		return proceed
	}
	switch result := b.checkWrite(pid, write{question: agent.MayCreate, path: path}); result {
	case proceed:
	case syscall.EEXIST:
		return syscall.EADDRINUSE
	case pretend: // a socket cannot be pretended, and another error keeps the failure from looking like the program's own
		return syscall.EROFS
	default:
		return result
	}
	path, err := b.resolve(pid, path, false)
	if err != nil {
		return errnoOf(err)
	}
	if _, err := os.Lstat(path); err != nil { // otherwise the call fails, and the socket is another's
		b.run.network.ownPaths[path] = true
	}
	return proceed
}

// checkLookup judges a query for a name, and returns the addresses of an allowed host. The lock is held.
func (b *Box) checkLookup(name string) (_ answer, addresses string) {
	key := hostKey(name)
	if ips, allowed := b.sandbox.servers.names[key]; allowed {
		var texts []string
		for _, ip := range ips {
			texts = append(texts, ip.String())
		}
		return proceed, strings.Join(texts, " ")
	}
	if b.run.network.likeBaseline {
		return proceed, ""
	}
	if strings.HasSuffix(key, ".invalid") { // which is reserved for names that do not exist
		return syscall.ENOENT, ""
	}
	b.refuseServer(key)
	return syscall.EACCES, ""
}

package sandbox

// This file decides on connections, on the binding of sockets, and on lookups of host names.

import (
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A networkState is what a box knows about the sockets of one run.
type networkState struct {
	// allowsLookupsAndProxies lets the run look up any host, and keep its proxy variables. It is set by
	// [Box.RecordServers] and by [Box.AllowServers], so that the two kinds of run find their servers alike.
	allowsLookupsAndProxies bool
	// recording lets the run connect to any server, and adds each to recordedServers.
	recording bool
	// recordedServers has the addresses and the Unix sockets that this run or an earlier run has recorded.
	recordedServers map[string]bool

	ownPorts       map[endpoint]bool // the canonical endpoints at which the run is known to listen
	ownUnixSockets map[string]bool   // the paths, abstract names and named pipes that the run has bound
	ownSockets     map[string]bool   // the run's sockets that the box has seen, named as in /proc/PID/fd
}

func newNetworkState() networkState {
	return networkState{
		recordedServers: make(map[string]bool),
		ownPorts:        make(map[endpoint]bool),
		ownUnixSockets:  make(map[string]bool),
		ownSockets:      make(map[string]bool),
	}
}

// An endpoint is a TCP or UDP port at an IP address.
type endpoint struct {
	network string // "tcp" or "udp"
	netip.AddrPort
}

// canonical returns the endpoint with its address in the form that the function [canonical] gives.
func (e endpoint) canonical() endpoint {
	return endpoint{e.network, netip.AddrPortFrom(canonical(e.Addr()), e.Port())}
}

// A listenerKind says whose server listens at an endpoint.
type listenerKind int

const (
	noListener      listenerKind = iota
	ownListener                  // a process of the run
	foreignListener              // any other process
)

// RecordServers lets the current run connect to any server, and has the box note each for [Box.RecordedServers].
// It is meant for a run of the unchanged program, which is trusted.
func (b *Box) RecordServers() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.network.allowsLookupsAndProxies = true
	b.run.network.recording = true
}

// RecordedServers returns the addresses and the Unix sockets that the current run has connected to since
// [Box.RecordServers], sorted. It leaves out the run's own servers, and servers that every run may use.
func (b *Box) RecordedServers() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.run.network.recordedServers))
}

// AllowServers lets the current run connect to the [Box.RecordedServers] of an earlier run.
func (b *Box) AllowServers(servers []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.network.allowsLookupsAndProxies = true
	for _, server := range servers {
		b.run.network.recordedServers[server] = true
	}
}

// checkSocket decides on a call with which the process pid binds or connects a socket. The caller holds b.mu.
func (b *Box) checkSocket(pid int, question protocol.Question, network string, a socketAddress) decision {
	switch {
	case question == protocol.MayConnect && a.unixPath != "":
		return b.checkUnixConnect(pid, a.unixPath)
	case question == protocol.MayConnect && a.ip.IsValid():
		return b.checkIPConnect(pid, endpoint{network, a.ip})
	case question == protocol.MayBind && a.unixPath != "":
		return b.checkUnixBind(pid, a.unixPath)
	case question == protocol.HasBound && a.ip.Port() != 0:
		// On macOS and Windows, a socket can be bound to all addresses of a port while a foreign server has one of them.
		if runtime.GOOS == "linux" || !a.ip.Addr().IsUnspecified() {
			b.run.network.ownPorts[endpoint{network, a.ip}.canonical()] = true
		}
	}
	return proceed
}

const dnsPort = 53

// checkIPConnect decides whether the process pid may connect, or send a datagram, to an endpoint.
func (b *Box) checkIPConnect(pid int, to endpoint) decision {
	state := &b.run.network
	server := to.canonical()
	isNameServer := to.Port() == dnsPort && slices.Contains(nameServers(), server.Addr())
	if state.ownPorts[server] || b.sandbox.allowedServers.allows(server.AddrPort) || isNameServer {
		return proceed
	}
	if b.isAddressSorting(to) {
		return syscall.EACCES // the lookup succeeds all the same, so this is not recorded as a refusal
	}
	if isLocal(to.Addr()) && !state.recordedServers[server.String()] {
		switch b.listenerAt(pid, to) {
		case ownListener:
			state.ownPorts[server] = true
			return proceed
		case noListener:
			if to.network == "udp" {
				return proceed
			}
			if !state.recording { // a firewall may forward the port, so the kernel must not try to connect
				return syscall.ECONNREFUSED
			}
		}
	}
	return b.checkForeignServer(server.String())
}

// isAddressSorting reports whether a connection looks like a resolver's work. To sort the addresses
// of a host, a resolver connects a UDP socket to each address, at port 0 or 53, and sends nothing.
func (b *Box) isAddressSorting(to endpoint) bool {
	if to.network != "udp" {
		return false
	}
	if to.Port() == dnsPort {
		return isLocal(to.Addr()) || b.sandbox.allowedServers.allowsSomePort(canonical(to.Addr()))
	}
	return to.Port() == 0
}

// checkForeignServer decides on a connection to a server that the run has not started, and that no flag allows.
func (b *Box) checkForeignServer(server string) decision {
	state := &b.run.network
	if state.recording {
		state.recordedServers[server] = true
	}
	if state.recordedServers[server] {
		return proceed
	}
	b.recordRefusedServer(server)
	return syscall.EACCES
}

func (b *Box) recordRefusedServer(server string) {
	b.recordRefusal(permit.Refusal{Kind: permit.Connect, Target: server, Flag: "--" + permit.ConnectFlag + "=" + server})
}

// nameServices are the places of the Unix sockets at which the C library looks up users, groups and hosts.
var nameServices = []string{
	"/run/nscd", "/var/run/nscd", "/run/nslcd", "/run/systemd/userdb", "/run/systemd/resolve", "/var/lib/sss/pipes/nss",
}

// checkUnixConnect decides whether the process pid may connect to the Unix socket with a path or abstract name.
func (b *Box) checkUnixConnect(pid int, name string) decision {
	if !isAbstract(name) {
		file, err := b.resolve(pid, name, resolveOptions{followLast: true})
		if err != nil {
			return errnoOf(err)
		}
		info, err := os.Lstat(file.path)
		if err != nil {
			return errnoOf(err)
		}
		if info.Mode().Type() != fs.ModeSocket {
			return proceed // the kernel fails the call
		}
		name = file.path
	}
	isOwn := name == b.hookSocket || b.Contains(name) || b.run.network.ownUnixSockets[name]
	if isOwn || withinAny(name, nameServices) || slices.Contains(b.sandbox.allowedServers.unixSockets, name) {
		return proceed
	}
	return b.checkForeignServer(name)
}

// checkUnixBind decides whether the process pid may bind a Unix socket to a path, which creates a file, or to an
// abstract name. If the name is free, the socket is recorded as the run's own, so that the run may connect to it.
func (b *Box) checkUnixBind(pid int, name string) decision {
	if isAbstract(name) {
		if !isAbstractNameTaken(name) {
			b.run.network.ownUnixSockets[name] = true
		}
		return proceed
	}
	_, result := b.checkWrite(pid, writeCall{question: protocol.MayCreate, path: name})
	switch {
	case result == syscall.EEXIST:
		return syscall.EADDRINUSE
	case result == reportSuccess:
		// A socket cannot be pretended. The error differs from a refusal's EACCES, so that the program
		// does not fail in the same way in both runs, which would make the failure count as its own.
		return syscall.EROFS
	case result != proceed:
		return result
	}
	file, err := b.resolve(pid, name, resolveOptions{})
	if err != nil {
		return errnoOf(err)
	}
	if _, err := os.Lstat(file.path); err != nil { // if the file exists, the call fails, and the socket is foreign
		b.run.network.ownUnixSockets[file.path] = true
	}
	return proceed
}

// checkLookup decides on a lookup of a host's name. For an allowed host it also returns the addresses, with
// spaces between them. With no addresses, a lookup that proceeds goes to the resolver. The caller holds b.mu.
func (b *Box) checkLookup(name string) (_ decision, addresses string) {
	host := normalizeHost(name)
	if ips, allowed := b.sandbox.allowedServers.hosts[host]; allowed {
		var texts []string
		for _, ip := range ips {
			texts = append(texts, ip.String())
		}
		return proceed, strings.Join(texts, " ")
	}
	if b.run.network.allowsLookupsAndProxies {
		return proceed, ""
	}
	if strings.HasSuffix(host, ".invalid") { // this domain is reserved for names that do not exist
		return syscall.ENOENT, ""
	}
	b.recordRefusedServer(host)
	return syscall.EACCES, ""
}

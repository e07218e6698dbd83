//go:build ignore

// This file is added to package net, in a build for monkeys. It moves listeners to loopback, and injects faults.

package net

import (
	"internal/stringslite"
	"sync"
	"syscall"

	rtsearch_fault "runtime.rtsearch/agent/fault"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_ports maps the network and the port that a listener has asked for to the address that it has.
var rtsearch_ports sync.Map

type rtsearch_port struct {
	network string
	port    int
}

// rtsearch_move returns a free port of the loopback interface, for any address to listen on.
func rtsearch_move(network string) sockaddr {
	ip := IPv4(127, 0, 0, 1)
	if stringslite.HasSuffix(network, "6") {
		ip = IPv6loopback
	}
	switch stringslite.TrimSuffix(stringslite.TrimSuffix(network, "4"), "6") {
	case "tcp":
		return &TCPAddr{IP: ip}
	case "udp":
		return &UDPAddr{IP: ip}
	}
	return &IPAddr{IP: ip}
}

func rtsearch_moved(asked sockaddr, fd *netFD) {
	if fd == nil {
		return
	}
	_, port := rtsearch_split(asked)
	if port != 0 {
		rtsearch_ports.Store(rtsearch_port{asked.Network(), port}, fd.laddr)
	}
	if asked.Network() == "tcp" {
		rtsearch_fault.Emit(rtsearch_fault.Moved, (&TCPAddr{Port: port}).String(), fd.laddr.String())
	}
}

func rtsearch_split(address sockaddr) (IP, int) {
	switch a := address.(type) {
	case *TCPAddr:
		if a != nil {
			return a.IP, a.Port
		}
	case *UDPAddr:
		if a != nil {
			return a.IP, a.Port
		}
	case *IPAddr:
		if a != nil {
			return a.IP, 0
		}
	}
	return nil, 0
}

// rtsearch_dials returns where to connect. The program's own port is that of this instance, and not of one that runs outside.
func rtsearch_dials(to sockaddr) sockaddr {
	ip, port := rtsearch_split(to)
	if ip == nil || ip.IsLoopback() || ip.IsUnspecified() {
		if own, ok := rtsearch_ports.Load(rtsearch_port{to.Network(), port}); ok {
			return own.(sockaddr)
		}
	}
	return to
}

// These are for net/http, which does not import syscall.
const Rtsearch_reset, Rtsearch_refused = syscall.ECONNRESET, syscall.ECONNREFUSED

// rtsearch_failure returns the error of an operation that is to fail, or nil.
func rtsearch_failure(op, text string, errno syscall.Errno) error {
	if rtsearch_fault.AtCall(rtsearch_rt.Network, text) == "" {
		return nil
	}
	return &OpError{Op: op, Net: "tcp", Err: errno}
}

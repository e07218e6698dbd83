//go:build ignore

// This file is added to package net, in a build for rtsearch monkey.
// It moves listeners to the loopback interface, and makes operations on connections fail.

package net

import (
	"internal/stringslite"
	"sync"
	"syscall"

	rtsearch_fault "runtime.rtsearch/agent/fault"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_ports maps the rtsearch_port that a listener has asked for to the sockaddr that it has got.
var rtsearch_ports sync.Map

type rtsearch_port struct {
	network string
	port    int
}

// rtsearch_loopback returns the address to listen on in the place of any other:
// the loopback interface, with a port that the system chooses.
func rtsearch_loopback(network string) sockaddr {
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

// rtsearch_noteListener records the address that a listener has got in the place of
// the address that it has asked for. fd is nil if the listener could not be opened.
func rtsearch_noteListener(asked sockaddr, fd *netFD) {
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

// rtsearch_split returns the host and the port of an address, which may be a nil pointer.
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

// rtsearch_redirect returns the address to connect to in the place of to. A connection to a local port that
// the program has asked to listen on goes to this process's listener, and not to whatever really has that port.
func rtsearch_redirect(to sockaddr) sockaddr {
	ip, port := rtsearch_split(to)
	if ip == nil || ip.IsLoopback() || ip.IsUnspecified() {
		if own, ok := rtsearch_ports.Load(rtsearch_port{to.Network(), port}); ok {
			return own.(sockaddr)
		}
	}
	return to
}

// These errors are for the file that is added to net/http, which cannot import syscall.
const (
	Rtsearch_ECONNRESET   = syscall.ECONNRESET
	Rtsearch_ECONNREFUSED = syscall.ECONNREFUSED
)

// rtsearch_failure reports an operation as an external call with the given
// text. It returns the error with which the operation has to fail, or nil.
func rtsearch_failure(op, text string, errno syscall.Errno) error {
	if rtsearch_fault.AtCall(rtsearch_rt.Network, text) == "" {
		return nil
	}
	return &OpError{Op: op, Net: "tcp", Err: errno}
}

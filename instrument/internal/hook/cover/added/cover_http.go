//go:build ignore

// This file is added to net/http and to its HTTP/2 package, in a build that records tests.

package http

import (
	"crypto/tls"
	"net"

	rtsearch_cover "runtime.rtsearch/agent/cover"
)

// rtsearch_sendRequest notes that the current test sends a request on a connection. The stream is zero in HTTP/1.
// Only a TCP connection is asked for its address, because a test's own net.Conn may have no address.
func rtsearch_sendRequest(conn net.Conn, stream uint32) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		rtsearch_cover.SendRequest(tcp.LocalAddr().String(), stream)
	}
}

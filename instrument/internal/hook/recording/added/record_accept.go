//go:build ignore

// This file is added to package net.

package net

// rtsearch_localPort returns the port of a socket, or zero if it has none.
func rtsearch_localPort(fd *netFD) int {
	switch address := fd.laddr.(type) {
	case *TCPAddr:
		return address.Port
	case *UDPAddr:
		return address.Port
	}
	return 0
}

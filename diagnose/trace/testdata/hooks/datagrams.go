package main

import "net"

func datagrams() {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return // the test misses the matches
	}
	defer server.Close()
	message, buffer := []byte{'f', 'i', 'g', ' ', '4', '2'}, make([]byte, 16)
	server.WriteTo(message, server.LocalAddr()) // want message; net.(*UDPConn).WriteTo
	server.ReadFrom(buffer)                     // want +net.(*UDPConn).ReadFrom
}

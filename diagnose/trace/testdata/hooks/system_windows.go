package main

import (
	"net"
	"syscall"
)

func sendRaw(socket uintptr, b []byte) {
	syscall.WSASend(syscall.Handle(socket), &syscall.WSABuf{Len: uint32(len(b)), Buf: &b[0]}, 1, new(uint32), 0, nil, nil)
}

// console writes as tcell does. The hook comes before the call, so the test needs no console.
func console() {
	text := []uint16{'f', 'i', 'g', ' ', '4', '2'}
	syscall.WriteConsole(syscall.InvalidHandle, &text[0], 4, new(uint32), nil)
	syscall.WriteConsole(syscall.InvalidHandle, &text[4], 2, new(uint32), nil) // want syscall.WriteConsole
}

// sendFile does nothing, because only the editions of Windows for servers have the kernel send a file.
func sendFile(net.Conn) {}

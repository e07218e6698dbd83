//go:build unix

package main

import (
	"io"
	"net"
	"os"
	"syscall"
)

func sendRaw(socket uintptr, b []byte) { syscall.Write(int(socket), b) }

func console() {}

// sendFile has the kernel send a file.
func sendFile(conn net.Conn) {
	file, _ := os.CreateTemp("", "")
	defer os.Remove(file.Name())
	file.WriteAt([]byte(fig), 16<<10-4)
	file.WriteAt([]byte("42"), 16<<10)
	io.Copy(conn, file) // want io.Copy
	file.Seek(16<<10-4, io.SeekStart)
	io.CopyN(conn, file, 5)
	io.CopyN(conn, file, 1) // want io.CopyN
}

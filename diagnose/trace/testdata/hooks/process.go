package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"syscall"
)

func process() {
	println("fig", n) // want +println
	print(fig)
	print(n, "\n") // want +print

	// The test sets FRUIT.
	os.Getenv("FRUIT") // want +os.Getenv("FRUIT")
	os.Environ()       // want +os.Environ

	os.DirFS("/pear").Open("3") // the test searches for this path by itself
}

func datagrams() {
	server, _ := net.ListenPacket("udp", "127.0.0.1:0")
	defer server.Close()
	message, buffer := []byte{'f', 'i', 'g', ' ', '4', '2'}, make([]byte, 16)
	server.WriteTo(message, server.LocalAddr()) // want message; net.(*UDPConn).WriteTo
	server.ReadFrom(buffer)                     // want +net.(*UDPConn).ReadFrom
}

// ignoredHeader sends a request with the text "plum 7", which no handler looks at, and no hook on a write sees.
func ignoredHeader() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	conn, _ := net.Dial("tcp", server.Listener.Addr().String())
	defer conn.Close()
	raw, _ := conn.(*net.TCPConn).SyscallConn()
	raw.Control(func(fd uintptr) {
		syscall.Write(int(fd), []byte("GET / HTTP/1.0\r\nFruit: plum "))
		syscall.Write(int(fd), []byte("7\r\n\r\n"))
	})
	conn.Read(make([]byte, 1))
}

package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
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

// ignoredHeader sends a request with the text "plum 7", which no handler looks at, and no hook on a write sees.
func ignoredHeader() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	conn, _ := net.Dial("tcp", server.Listener.Addr().String())
	defer conn.Close()
	raw, _ := conn.(*net.TCPConn).SyscallConn()
	raw.Control(func(fd uintptr) {
		sendRaw(fd, []byte("GET / HTTP/1.0\r\nFruit: plum "))
		sendRaw(fd, []byte("7\r\n\r\n"))
	})
	conn.Read(make([]byte, 1))
}

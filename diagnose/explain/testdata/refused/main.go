// This program connects to a server or writes to a file, as its first argument says, and fails if its input has "!".
package main

import (
	"bytes"
	"crypto/rand"
	"io"
	"net"
	"os"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	fails := bytes.Contains(input, []byte("!"))
	switch os.Args[1] {
	case "metrics":
		_, _ = net.Dial("tcp", os.Args[2])
	case "log":
		_ = os.WriteFile(os.Args[2], nil, 0o600)
	case "database":
		if fails {
			conn, _ := net.Dial("tcp", os.Args[2])
			conn.Close()
		}
		return
	}
	if fails {
		panic("no order " + rand.Text())
	}
}

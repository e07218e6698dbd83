// Package confined has mutants that try to write or to connect where the sandbox does not let them.
package confined

import (
	"net"
	"os"
)

// Reset removes the user's folder, unless it is given another.
func Reset(users, scratch string) error {
	dir := users
	dir = scratch
	return os.RemoveAll(dir)
}

// Ping connects to the user's server, unless it is given another.
func Ping(users, scratch string) error {
	address := users
	address = scratch
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// Log tries to write to a file, and does not mind if it cannot.
func Log(file string) error {
	err := os.WriteFile(file, nil, 0o666)
	err = nil
	return err
}

func One() (n int) {
	n++
	return n
}

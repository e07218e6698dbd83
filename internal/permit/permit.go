// Package permit describes what the user allows a program in the sandbox to do beyond the
// defaults (permit.go), and the actions that the sandbox has refused (refusal.go). It enforces nothing itself.
package permit

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The names of the flags that fill a [Set].
const (
	WriteFlag   = "allow-write"
	ConnectFlag = "allow"
)

// A Set is what the user has allowed. It comes from the command line only, and never from a stored result.
type Set struct {
	Write   []string // the folders that the program may write to
	Connect []string // the servers that the program may connect to, in the syntax of [ParseServer]
}

// Check returns an error for the first folder or server in the set that cannot be used.
func (s Set) Check() error {
	for _, folder := range s.Write {
		info, err := os.Stat(folder)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot allow writes to %q: no such file or directory; create the folder first", folder)
		}
		if err != nil {
			return fmt.Errorf("cannot allow writes to %q: %w", folder, err)
		}
		if !info.IsDir() {
			return fmt.Errorf("cannot allow writes to %q: it is not a folder", folder)
		}
	}
	for _, server := range s.Connect {
		if _, err := ParseServer(server); err != nil {
			return err
		}
	}
	return nil
}

// A Server is a host or a Unix socket that a program may connect to.
type Server struct {
	Host   string // a name or an IP address
	Port   uint16 // zero stands for every port
	Socket string // a path, or an abstract name that starts with @; if set, Host is empty
}

// ParseServer parses HOST, HOST:PORT, or the name of a Unix socket. The name must contain a separator of paths, or start with @.
// On Windows, it can also be the path of a named pipe.
func ParseServer(text string) (Server, error) {
	isPath := strings.Contains(filepath.ToSlash(text), "/") && !strings.Contains(text, "://") && !isAddressRange(text)
	if isPath || strings.HasPrefix(text, "@") {
		return Server{Socket: text}, nil
	}
	server := Server{Host: text}
	if host, port, err := net.SplitHostPort(text); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err == nil && number > 0 {
			server = Server{Host: host, Port: uint16(number)}
		}
	}
	_, err := netip.ParseAddr(server.Host)
	if err != nil && (server.Host == "" || strings.ContainsAny(server.Host, ":/,=*[] ")) {
		return Server{}, fmt.Errorf("cannot allow %q: it takes one HOST or HOST:PORT, or the path of a socket", text)
	}
	return server, nil
}

// isAddressRange reports whether text is a range of addresses such as 10.0.0.0/8, which could be taken for a path.
func isAddressRange(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

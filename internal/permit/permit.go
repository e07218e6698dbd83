// Package permit says what a program in the sandbox may do beyond the defaults, and what it was refused.
package permit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/internal/shell"
)

// The names of the flags that fill a [Set].
const (
	WriteFlag   = "allow-write"
	ConnectFlag = "allow"
)

// A Set is what the user has allowed. It comes from the command line only, and never from a stored result.
type Set struct {
	Write   []string // folders
	Connect []string // each as [ParseServer] takes it
}

// Check reports an entry that cannot be used.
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
	Socket string // a path, or an abstract name that starts with @; then there is no host
}

// ParseServer parses HOST, HOST:PORT, or the path of a socket, which must hold a slash.
func ParseServer(text string) (Server, error) {
	if strings.HasPrefix(text, "@") || strings.Contains(text, "/") && !strings.Contains(text, "://") && !isNetwork(text) {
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

// isNetwork reports whether text is a range of addresses such as 10.0.0.0/8, which could be taken for a path.
func isNetwork(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

// A Kind is a kind of action that the sandbox refuses.
type Kind string

// The kinds.
const (
	Write   Kind = "write"
	Connect Kind = "connect"
	Signal  Kind = "signal"
)

// A Refusal is an action that the sandbox has kept a program from.
type Refusal struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`         // a path, a server or a process
	Flag   string `json:"flag,omitempty"` // the argument that would allow it; a signal has none
}

// String describes the action, as in "write to /etc/motd".
func (r Refusal) String() string {
	if r.Kind == Signal {
		return "signal " + r.Target
	}
	return string(r.Kind) + " to " + r.Target
}

// Remedy returns a clause that says which flag allows the action. The refusal must have a flag.
// It warns of a flag that would let the program change or remove all of the user's files.
func (r Refusal) Remedy() string {
	remedy := shell.Join(r.Flag) + " allows that"
	if r.opensHome() {
		remedy += ", but exposes all of your home folder; a folder inside it is safer"
	}
	return remedy
}

// opensHome reports whether the flag allows writes to the home folder, or to a folder above it.
func (r Refusal) opensHome() bool {
	folder, isWrite := strings.CutPrefix(r.Flag, "--"+WriteFlag+"=")
	home, err := os.UserHomeDir()
	if !isWrite || err != nil {
		return false
	}
	home, _ = filepath.EvalSymlinks(home) // as the folder has none
	below, err := filepath.Rel(folder, home)
	return err == nil && filepath.IsLocal(below)
}

// Compare orders refusals by kind, target and flag.
func Compare(a, b Refusal) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Flag, b.Flag))
}

// OfKind returns the refusals that have one of some kinds.
func OfKind(refusals []Refusal, kinds ...Kind) []Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(r Refusal) bool { return !slices.Contains(kinds, r.Kind) })
}

// Without returns the refusals that are not among the known ones. It compares
// their flags, because the name of a temporary file differs from run to run.
func Without(refusals, known []Refusal) []Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(r Refusal) bool {
		return slices.ContainsFunc(known, func(k Refusal) bool { return k.Flag == r.Flag })
	})
}

// Describe returns a clause for a message, which names the first few refusals and their flags.
func Describe(refusals []Refusal) string {
	const most = 5
	var actions []string
	for _, r := range refusals[:min(len(refusals), most)] {
		action := r.String()
		if r.Flag != "" {
			action += " (" + r.Remedy() + ")"
		}
		actions = append(actions, action)
	}
	if len(refusals) > most {
		actions = append(actions, fmt.Sprintf("%d more", len(refusals)-most))
	}
	return "it was not allowed to " + strings.Join(actions, ", nor ")
}

// Events returns a "refused" event for each refusal, for encoding/json.
func Events(refusals []Refusal) (events []any) {
	type event struct {
		Event string `json:"event"`
		Refusal
	}
	for _, r := range refusals {
		events = append(events, event{"refused", r})
	}
	return events
}

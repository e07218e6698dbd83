// Package sandbox runs a program so that a mutant, a monkey or a random input cannot make it harm the user's data.
// It guards against accidents, and is no defence against a program that tries to get out.
//
// A program runs in a [Box], which has a scratch copy of its module (tree.go), and temporary and cache
// folders of its own. The box decides which writes (files.go), connections (network.go) and signals
// (signal.go) go ahead, and records the ones that it refuses. It learns of them in one of two ways:
//
//   - On Linux, a seccomp filter shows it the system calls of the program, its C code and its children (seccomp_linux.go).
//   - Elsewhere, the hooks in the program's standard library ask it (hooks.go).
//
// Where the kernel has Landlock, that enforces the limits on writes and signals too, whatever the box has missed.
package sandbox

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A Config says what a [Sandbox] copies, and what it allows.
type Config struct {
	// Root is the folder to copy. By default, and for a program that runs
	// outside it, that is the module around the program's working folder.
	Root    string
	InPlace bool // there is no copy, and programs may write to Root
	Permit  permit.Set

	hooksOnly bool // for tests: behave as on a system with neither seccomp nor Landlock
}

// A Sandbox is a pool of boxes with the same rules. It is safe for concurrent use.
type Sandbox struct {
	config   Config
	folder   *scratch.Folder // holds all boxes
	scratch  string          // its path, with no symbolic link
	root     string          // Config.Root, with no symbolic link
	writable []string        // the folders that the user has allowed, with no symbolic link
	servers  *serverList

	mu       sync.Mutex
	made     int
	all      []*Box
	idle     []*Box
	refusals map[permit.Refusal]bool
	perFlag  map[string]int // how many refusals name each flag
}

// A MissingHooksError reports a binary that lacks a hook which the sandbox relies on.
type MissingHooksError struct {
	Warnings []string // of the build, which say why
}

func (e *MissingHooksError) Error() string {
	return "the program is not run, because it cannot be kept from your files and from other hosts: " + strings.Join(e.Warnings, "; ")
}

// CheckHooks returns a [*MissingHooksError] unless all of [site.IsolationHooks] fit a binary that was built with them.
func CheckHooks(binary *instrument.Binary) error {
	if binary.Table.Lacks(site.IsolationHooks) {
		return &MissingHooksError{binary.Table.Warnings()}
	}
	return nil
}

// New returns a sandbox. It looks up the hosts that are allowed, and copies nothing yet.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	if err := config.Permit.Check(); err != nil {
		return nil, err
	}
	servers, err := resolveServers(ctx, config.Permit.Connect)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{config: config, servers: servers, refusals: make(map[permit.Refusal]bool), perFlag: make(map[string]int)}
	for _, folder := range config.Permit.Write {
		s.writable = append(s.writable, realPath(folder))
	}
	if config.Root != "" {
		s.root = realPath(config.Root)
	}
	if config.InPlace {
		s.writable = append(s.writable, realPath(config.Root))
	}
	s.folder, err = scratch.New("") // with a short name, for the programs that make sockets in it
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	s.scratch = realPath(s.folder.Path)
	return s, nil
}

// Acquire returns a box in which no earlier run has left a trace. It makes a new one if all are in use.
func (s *Sandbox) Acquire() (*Box, error) {
	b, number := s.takeIdle()
	if b == nil {
		var err error
		b, err = newBox(s, filepath.Join(s.scratch, strconv.Itoa(number)))
		if err != nil {
			return nil, fmt.Errorf("cannot make a sandbox: %w", err)
		}
		s.mu.Lock()
		s.all = append(s.all, b)
		s.mu.Unlock()
	}
	if err := b.Reset(); err != nil {
		return nil, err
	}
	return b, nil
}

// takeIdle returns an idle box, or else the number for a new one.
func (s *Sandbox) takeIdle() (*Box, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		s.made++
		return nil, s.made
	}
	b := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return b, 0
}

// A report lists so many refusals. One call of os.RemoveAll can cause thousands, which must not hide the others.
const (
	maxListed        = 40
	maxListedPerFlag = 5
)

func (s *Sandbox) noteRefusal(r permit.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.refusals[r] && len(s.refusals) < maxListed && s.perFlag[r.Flag] < maxListedPerFlag {
		s.refusals[r] = true
		s.perFlag[r.Flag]++
	}
}

// Refusals returns the first distinct refusals of all runs, sorted.
func (s *Sandbox) Refusals() []permit.Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Keys(s.refusals), permit.Compare)
}

// Close removes all boxes. Their programs must have ended.
func (s *Sandbox) Close() {
	for _, b := range s.all {
		b.close()
	}
	s.all, s.idle = nil, nil
	s.folder.Remove()
}

package sandbox

import (
	"context"
	"fmt"
	"path/filepath"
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
	// Root is the folder to copy. If Root is empty, or a program runs outside it,
	// the module around the program's working folder is copied.
	Root string
	// InPlace turns the copy off: programs run in the user's own folders, and may write to Root.
	InPlace bool
	Permit  permit.Set

	hooksOnly bool // for tests: behave as on a system with neither seccomp nor Landlock
}

// A Sandbox is a pool of boxes with the same rules. It is safe for concurrent use.
type Sandbox struct {
	config Config
	folder *scratch.Folder // holds all boxes

	// These paths have their symbolic links resolved, so that they can be compared as texts.
	dir          string   // the path of folder
	root         string   // Config.Root
	writableDirs []string // the folders that the user has allowed programs to write to

	allowedServers *serverList

	mu              sync.Mutex // guards the fields below; it may be taken while a box's lock is held
	lastBoxNumber   int
	boxes           []*Box
	idleBoxes       []*Box
	refusals        map[permit.Refusal]bool // the refusals that [Sandbox.Refusals] lists
	refusalsPerFlag map[string]int          // how many of those name each flag
}

// A MissingHooksError reports a binary that lacks a hook which the sandbox relies on.
type MissingHooksError struct {
	Warnings []string // the build's warnings, which say why the hook is missing
}

func (e *MissingHooksError) Error() string {
	return "the program is not run, because it cannot be kept from your files and from other hosts: " +
		strings.Join(e.Warnings, "; ")
}

// CheckHooks returns a [*MissingHooksError] if the build of a binary has asked for
// [site.IsolationHooks], and one of those hooks did not fit the standard library.
func CheckHooks(binary *instrument.Binary) error {
	if binary.Table.Lacks(site.IsolationHooks) {
		return &MissingHooksError{binary.Table.Warnings()}
	}
	return nil
}

// New returns a sandbox, which the caller must close. It looks up the allowed hosts, and copies nothing yet.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	if err := config.Permit.Check(); err != nil {
		return nil, err
	}
	servers, err := resolveServers(ctx, config.Permit.Connect)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{
		config:          config,
		allowedServers:  servers,
		refusals:        make(map[permit.Refusal]bool),
		refusalsPerFlag: make(map[string]int),
	}
	for _, folder := range config.Permit.Write {
		s.writableDirs = append(s.writableDirs, realPath(folder))
	}
	if config.Root != "" {
		s.root = realPath(config.Root)
	}
	if config.InPlace {
		s.writableDirs = append(s.writableDirs, realPath(config.Root))
	}
	s.folder, err = scratch.New("") // a short name leaves room for the paths of programs' Unix sockets
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	s.dir = realPath(s.folder.Path)
	return s, nil
}

// Acquire returns a box that is ready for a new run, as after [Box.Reset].
// It makes a new box if all are in use. The caller gives the box back with [Box.Release].
func (s *Sandbox) Acquire() (*Box, error) {
	b := s.takeIdleBox()
	if b == nil {
		var err error
		b, err = s.addBox()
		if err != nil {
			return nil, fmt.Errorf("cannot make a sandbox: %w", err)
		}
	}
	if err := b.Reset(); err != nil {
		return nil, err
	}
	return b, nil
}

// takeIdleBox removes a box from the idle boxes and returns it. It returns nil if no box is idle.
func (s *Sandbox) takeIdleBox() *Box {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idleBoxes) == 0 {
		return nil
	}
	last := len(s.idleBoxes) - 1
	b := s.idleBoxes[last]
	s.idleBoxes = s.idleBoxes[:last]
	return b
}

// addBox makes a new box. It does so without the lock, so that several boxes can be made at once.
func (s *Sandbox) addBox() (*Box, error) {
	s.mu.Lock()
	s.lastBoxNumber++
	dir := filepath.Join(s.dir, strconv.Itoa(s.lastBoxNumber))
	s.mu.Unlock()

	b, err := newBox(s, dir)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.boxes = append(s.boxes, b)
	return b, nil
}

// Close removes all boxes. Their programs must have ended.
func (s *Sandbox) Close() {
	for _, b := range s.boxes {
		b.close()
	}
	s.boxes = nil
	s.idleBoxes = nil
	s.folder.Remove()
}

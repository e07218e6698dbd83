package recordstore

// This file has the layout of a run's folder, and reads it.

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/sparse"
)

// The names of a run's folder and of its files.
const (
	entryPrefix     = "run-"
	recordName      = "record"
	descriptionName = "run.json" // its time of modification is when the run was last known to go on
)

// descriptionVersion is the version of the description's format. Every release has
// to find and forget the records of all others, so later versions may only add fields.
const descriptionVersion = 1

// A description is what is stored about a run besides its record.
type description struct {
	Version int `json:"version"`
	Config
	Program string    `json:"program"` // see [Config.programID]
	Roots   []string  `json:"roots"`
	Started time.Time `json:"started"`
	Session int       `json:"session,omitempty"` // see [Run.Session]
}

// An entry is the folder of one run, as it was when it was read.
type entry struct {
	// The description is zero if it is damaged, or has not been written yet.
	// The entry then belongs to no module, and stays until it expires.
	description
	dir       string
	running   bool
	lastAlive time.Time // when the run was last known to go on
	size      int64     // the room that the record takes, in bytes
}

func (e *entry) recordPath() string { return filepath.Join(e.dir, recordName) }

func (e *entry) descriptionPath() string { return filepath.Join(e.dir, descriptionName) }

func (e *entry) hasRoot(root string) bool { return slices.Contains(e.Roots, root) }

func (e *entry) run() Run {
	run := Run{Config: e.Config, Path: e.recordPath(), Started: e.Started, Running: e.running, Session: e.Session}
	if !e.running {
		run.Ended = e.lastAlive
	}
	return run
}

// newLock returns the lock of the entry. Unlike the default, it never creates a file.
func (e *entry) newLock() *flock.Flock {
	return flock.New(lockPath(e.dir), flock.SetFlag(os.O_RDONLY))
}

// remove removes the entry's folder. Windows may refuse to remove a record that a process has mapped.
// The description then stays too, so that [Forget] still finds the record, and a later [Sweep] tries again.
func (e *entry) remove() error {
	var files []string
	for _, part := range recordfile.Parts(e.recordPath()) {
		files = append(files, part.Path)
	}
	for _, path := range append(files, e.recordPath()) {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return os.RemoveAll(e.dir)
}

// readEntries returns the entries of all stores, in the order of [List]. It passes over any store that is not private.
func readEntries() ([]*entry, error) {
	var entries []*entry
	var errs []error
	for _, store := range allStores() {
		if paths.CheckPrivate(store) != nil {
			continue
		}
		files, err := os.ReadDir(store)
		errs = append(errs, err)
		for _, file := range files {
			if !file.IsDir() || !strings.HasPrefix(file.Name(), entryPrefix) {
				continue
			}
			if e, ok := readEntry(filepath.Join(store, file.Name())); ok {
				entries = append(entries, e)
			}
		}
	}
	slices.SortFunc(entries, compareEntries)
	return entries, errors.Join(errs...)
}

// compareEntries puts running entries first, by their start, and the others by their end. The latest comes first.
func compareEntries(a, b *entry) int {
	switch {
	case a.running && b.running:
		return b.Started.Compare(a.Started)
	case a.running:
		return -1
	case b.running:
		return +1
	}
	return b.lastAlive.Compare(a.lastAlive)
}

// readEntry reads the folder of a run. It fails only if another process has just removed the folder.
func readEntry(dir string) (_ *entry, ok bool) {
	folder, err := os.Stat(dir)
	if err != nil {
		return nil, false
	}
	e := &entry{dir: dir, lastAlive: folder.ModTime()}
	// A run takes its lock before it writes its description, and notes its end before it releases
	// the lock. Reading in the same order keeps a new run from looking ended, and an end from looking early.
	if data, err := os.ReadFile(e.descriptionPath()); err == nil && json.Unmarshal(data, &e.description) != nil {
		e.description = description{}
	}
	e.running = e.isLocked()
	if info, err := os.Stat(e.descriptionPath()); err == nil {
		e.lastAlive = info.ModTime()
	}
	for _, path := range e.files() {
		e.size += sparse.Usage(path)
	}
	return e, true
}

// isLocked reports whether a [Recording] holds the entry's lock.
func (e *entry) isLocked() bool {
	lock := e.newLock()
	defer lock.Close()
	// The lock is shared, so that two processes that test it at once do not take each other for the run.
	free, err := lock.TryRLock()
	return err == nil && !free
}

package recordstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/cache"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// heartbeatPeriod is how often a run notes that it goes on. If rtsearch is killed, the last note stands for the run's end.
const heartbeatPeriod = time.Minute

// A Recording is the record of a run that this process is in charge of. It is safe for concurrent use.
// A nil Recording stands for a run that keeps no record, and all methods work on it.
type Recording struct {
	lock  *flock.Flock
	ended chan struct{} // closed at the end of the run

	mu    sync.Mutex // guards entry.running and entry.lastAlive
	entry entry
}

// Begin makes an empty record for a run that is about to start, and removes the records of that program's
// runs that have ended. The caller must call [Recording.End] or [Recording.Discard].
//
// A program can run with no record, so the error is worded as a warning for the user.
func Begin(config Config) (*Recording, error) {
	r, err := begin(config)
	if err != nil {
		return nil, fmt.Errorf("this run keeps no record for 'rtsearch where': %w", err)
	}
	go r.heartbeat()
	Sweep()
	return r, nil
}

// begin makes the folder of a run, with its files. If it fails, it leaves no folder.
func begin(config Config) (*Recording, error) {
	store, err := createStore()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(store, entryPrefix)
	if err != nil {
		return nil, err
	}
	d := description{
		Version: descriptionVersion,
		Config:  config,
		Program: config.programID(),
		Roots:   config.roots(),
		Started: time.Now(),
		Session: sessionID(),
	}
	r := &Recording{ended: make(chan struct{}), entry: entry{description: d, dir: dir, running: true}}
	r.lock = r.entry.newLock()
	if err := r.createFiles(); err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

// createFiles locks the run's folder, and fills it. It sets each mode again, because the umask may have cut it.
func (r *Recording) createFiles() error {
	e := &r.entry
	if err := os.Chmod(e.dir, folderMode); err != nil {
		return err
	}
	if err := createLock(e.dir); err != nil {
		return err
	}
	if err := r.lock.Lock(); err != nil {
		return err
	}
	if err := recordfile.Create(e.recordPath()); err != nil {
		return firstError(err)
	}
	if err := os.Chmod(e.recordPath(), fileMode); err != nil {
		return err
	}
	data, err := json.Marshal(e.description)
	if err != nil {
		return err
	}
	if err := os.WriteFile(e.descriptionPath(), data, fileMode); err != nil {
		return err
	}
	return os.Chmod(e.descriptionPath(), fileMode)
}

// firstError returns the first failure of a file in err. On a full disk, each write fails with the same line.
func firstError(err error) error {
	if first, ok := errors.AsType[*os.PathError](err); ok {
		return first
	}
	return err
}

// heartbeat notes from time to time that the run goes on, until it ends.
func (r *Recording) heartbeat() {
	tick := time.Tick(heartbeatPeriod)
	for {
		select {
		case <-tick:
			cache.Touch(r.entry.descriptionPath())
		case <-r.ended:
			return
		}
	}
}

// Environ returns a copy of env with which a program, and each process that it starts, joins the record.
// With a nil Recording they join none, not even a record that this process has inherited.
// As in package environ, a nil env stands for the environment of this process.
func (r *Recording) Environ(env []string) []string {
	if r == nil {
		return environ.Without(env, record.Variable)
	}
	return environ.With(env, record.Variable+"="+r.entry.recordPath())
}

// Run describes the run. For a nil Recording it is zero, so its Path is empty.
func (r *Recording) Run() Run {
	if r == nil {
		return Run{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entry.run()
}

// End notes that the program has ended. The record stays for a day. End may be called more than once.
func (r *Recording) End() {
	if r == nil {
		return
	}
	r.release()
	Sweep() // Now the record has its full size, and replaces any run of its program that has ended meanwhile.
}

// Discard is like [Recording.End], for a program that could not be started. It removes the record.
func (r *Recording) Discard() {
	if r == nil {
		return
	}
	_ = os.RemoveAll(r.entry.dir) // what remains will expire
	r.release()
}

// release notes the time of the run's end, and then releases the lock.
func (r *Recording) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.entry.running {
		return
	}
	close(r.ended)
	r.entry.running = false
	r.entry.lastAlive = time.Now()
	cache.Touch(r.entry.descriptionPath())
	_ = r.lock.Close()
	if r.entry.isForgotten() {
		_ = r.entry.remove() // Windows has kept the files that were in use
	}
}

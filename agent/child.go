package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// No debugger sees a program start a process, because that would put every shell and every
// setuid program under the debugger. Instead, a probed process announces itself on a socket as it
// starts, and the program notes which executables it has started, so that the rest can be named.

const (
	// AnnouncePrefix starts the name of each socket on which rtsearch waits for announcements.
	// The names are in Linux's abstract namespace. The rest of a name is the
	// value of [AnnounceVariable], or the id of the program's first process.
	AnnouncePrefix = "rtsearch/children/"
	// AnnounceVariable is the environment variable that leads a process to its socket.
	AnnounceVariable = "RTSEARCH_CHILDREN"
)

// A Command is an executable that the process has started, or has tried to start.
type Command struct {
	Path string
	Dir  string // the folder in which the executable was to run, or "" for the current folder

	Complete uint64 // not zero once Path and Dir have been written
	hash     uint64 // zero while the element is free
}

// MaxCommands is how many different commands a process notes.
const MaxCommands = 256

// commands is filled from its start. The debugger finds it by its name.
var commands [MaxCommands]Command

// NoteCommand is called just before the process starts an executable. A debugger that is searching
// stops here once for each executable, since the notes cannot be read after the process has ended.
func NoteCommand(path, dir string) {
	if path != "" && path[0] == '/' {
		dir = ""
	}
	hash := rt.MixString(rt.MixString(0, dir), path) | 1
	for i := range commands {
		c := &commands[i]
		if rt.CompareAndSwap(&c.hash, 0, hash) {
			c.Path, c.Dir = path, dir
			rt.AtomicAdd(&c.Complete, 1)
			stopAtTrap(&Hit{}) // The hit belongs to no search.
		}
		if c.hash == hash {
			return
		}
	}
}

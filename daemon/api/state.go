package api

import "github.com/rtsearch/rtsearch/instrument/match"

// A Status says what the program is doing.
type Status string

// The statuses.
const (
	Idle     Status = "idle" // it has not been started
	Building Status = "building"
	Running  Status = "running"
	Paused   Status = "paused"
	Ended    Status = "ended"
)

// A State is the view that all clients of a daemon share.
type State struct {
	Seq     uint64   `json:"seq"` // grows by one with each change
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	Daemon  int      `json:"daemon"`            // its process id
	Log     string   `json:"log,omitempty"`     // the file with the program's output
	Error   string   `json:"error,omitempty"`   // why the last start failed, or how the program was lost
	Program *Program `json:"program,omitempty"` // the last one that was started

	Query     *Query `json:"query,omitempty"`
	Filter    Filter `json:"filter,omitempty"`
	Searching bool   `json:"searching"` // it is running, and pauses at the next match
	Matches   int    `json:"matches"`   // how many have been reported, of all queries
	Muted     []Line `json:"muted,omitempty"`

	Stop *Stop `json:"stop,omitempty"` // if Paused
	Exit *Exit `json:"exit,omitempty"` // if Ended
}

// Settled reports whether the state lasts until a client changes it.
func (s *State) Settled() bool { return s.Status != Running && s.Status != Building }

// A Program is a process under the debugger.
type Program struct {
	PID      int      `json:"pid"`
	Attached bool     `json:"attached,omitempty"` // the daemon did not launch it
	Packages int      `json:"packages"`           // in scope
	Sites    int      `json:"sites"`              // with a probe
	Unprobed int      `json:"unprobed"`           // sites with none
	Warnings []string `json:"warnings,omitempty"`
}

// Progress says how far a build has come.
type Progress struct {
	Compiled int    `json:"compiled"` // how many packages
	Package  string `json:"package"`  // the last one
}

// An Exit says how a program ended, or was left.
type Exit struct {
	Code     int  `json:"code"`               // 128 plus the number of the signal that ended it; -1 if unknown
	Stopped  bool `json:"stopped,omitempty"`  // the daemon ended it
	Detached bool `json:"detached,omitempty"` // the daemon left it running
}

// A Reason says why a program is paused.
type Reason string

// The reasons for a [Stop].
const (
	AtEntry      Reason = "entry" // before its first instruction
	AtMatch      Reason = "match"
	AtStep       Reason = "step"
	AtPause      Reason = "pause" // on request, or by runtime.Breakpoint
	AtBreakpoint Reason = "breakpoint"
	AtPanic      Reason = "panic" // or a fatal error; it ends if it is resumed
)

// A Stop describes a paused program.
type Stop struct {
	Number uint64 `json:"number"` // grows by one with each stop
	Reason Reason `json:"reason"`
	Stack

	Match      *Match `json:"match,omitempty"`
	Message    string `json:"message,omitempty"`    // of a panic, or of a condition that failed
	Breakpoint int    `json:"breakpoint,omitempty"` // its id in DAP

	// Past says that the goroutine has moved on. Its match collided with another
	// stop, from which the program was stepped.
	Past bool `json:"past,omitempty"`
}

// A Stack is that of one goroutine.
type Stack struct {
	Goroutine int64   `json:"goroutine"`
	Frames    []Frame `json:"stack"` // innermost first, with none of a probe
	Focus     int     `json:"focus"` // the index of the user's innermost frame
}

// MaxFrames bounds the length of a stack.
const MaxFrames = match.MaxFrames

// A Frame is a call in progress.
type Frame = match.Frame

// A Match is a place where the text appears, and the value that holds it.
type Match = match.Match

// A Variable is a value in Go's syntax, cut short if it is large.
type Variable struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value string `json:"value"`
}

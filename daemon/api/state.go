package api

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
const MaxFrames = 200

// A Frame is a call in progress.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Edited   bool   `json:"edited,omitempty"` // File is in scope, and has changed since the build
}

// A Match is an expression whose value holds the text.
type Match struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"` // in bytes, from 1
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"` // just past its last byte
	Expr      string `json:"expr"`
	Type      string `json:"type"`
	Origin    bool   `json:"origin"`
	Edited    bool   `json:"edited,omitempty"`

	// Value is the whole value, or a window around the text if the value is long.
	Value string `json:"value"`
	Bytes []byte `json:"bytes,omitempty"` // Value exactly, if it is not UTF-8
	Start int    `json:"start"`           // the bounds of the text in Value, in bytes
	End   int    `json:"end"`

	Offset int `json:"offset"` // where the text starts in the whole value
	Length int `json:"length"` // of the whole value
}

// Exact returns Value as the program has it, even after a trip through JSON.
func (m *Match) Exact() string {
	if m.Bytes != nil {
		return string(m.Bytes)
	}
	return m.Value
}

// A Variable is a value in Go's syntax, cut short if it is large.
type Variable struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value string `json:"value"`
}

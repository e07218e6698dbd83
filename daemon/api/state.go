package api

// A Status says what the program is doing.
type Status string

// The statuses.
const (
	Idle     Status = "idle" // the program has not been started
	Building Status = "building"
	Running  Status = "running"
	Paused   Status = "paused"
	Ended    Status = "ended"
)

// A State describes a daemon and its program. All clients of the daemon see the same states, in the
// same order.
type State struct {
	Seq     uint64   `json:"seq"` // grows by one with each change
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	Daemon  int      `json:"daemon"`            // the daemon's process id
	Log     string   `json:"log,omitempty"`     // the file that gets a detached program's output
	Error   string   `json:"error,omitempty"`   // why the last start or search failed, or how the program was lost
	Program *Program `json:"program,omitempty"` // the program that was started last

	// Notice says why the program runs although no client has resumed it: a reloader has ended the paused process.
	Notice string `json:"notice,omitempty"`

	Query     *Query `json:"query,omitempty"`
	Filter    Filter `json:"filter,omitempty"`
	Searching bool   `json:"searching"` // the program is running, and pauses at the next match
	// MovedTo is the number that the line of the Query has in the latest build of a [Program.Command], if edits have moved it.
	MovedTo int    `json:"movedTo,omitempty"`
	Matches int    `json:"matches"` // how many matches have been reported, over all queries
	Muted   []Line `json:"muted,omitempty"`
	// Repeats is how many repeats the filter [Distinct] has passed over since the last stop, in a program that runs on.
	// It may lag behind. The next [Stop] or [Exit] has the whole count.
	Repeats int `json:"repeats,omitempty"`

	// Trace is set while the program is traced. It then does not search for Query.
	Trace *TraceParams `json:"trace,omitempty"`

	Stop *Stop `json:"stop,omitempty"` // set if Status is Paused
	Exit *Exit `json:"exit,omitempty"` // set if Status is Ended, unless no program could be started
}

// Settled reports whether the state lasts until a client changes it.
func (s *State) Settled() bool { return s.Status != Running && s.Status != Building }

// A Program is a process under the debugger.
type Program struct {
	PID      int      `json:"pid"`
	Attached bool     `json:"attached,omitempty"` // the daemon did not launch the process
	Packages int      `json:"packages"`           // how many packages are in scope
	Sites    int      `json:"sites"`              // how many sites have a probe
	Unprobed int      `json:"unprobed"`           // how many sites have no probe
	Warnings []string `json:"warnings,omitempty"`
	Record   string   `json:"record,omitempty"` // the file with the record of this run; empty if it keeps none

	// Tested is the import path of the package whose tests the process runs, if it runs tests.
	Tested string `json:"tested,omitempty"`
	// Position is set if the tests of several packages run one after the other, and counts those packages
	// from 1. PID and Tested then change with it, and the other fields cover all packages.
	Position int `json:"position,omitempty"`

	// Command is set if the program is a command under 'rtsearch exec', whose first process need not have probes.
	// The counts and the warnings then grow with each binary that it runs.
	Command []string `json:"command,omitempty"`
	Probed  int      `json:"probed,omitempty"` // how many probed processes that command has started so far
	Latest  *Process `json:"latest,omitempty"` // the last of those processes, which may have ended

	Unsearched []UnsearchedChild `json:"unsearched,omitempty"` // grows as the program runs
}

// Progress says how far a build has come.
type Progress struct {
	Compiled int    `json:"compiled"` // how many packages have been compiled
	Package  string `json:"package"`  // the package that was compiled last
}

// An Exit says how a program ended, or that the daemon has detached from it.
type Exit struct {
	// Code is the exit code. If a signal ended the program, it is 128 plus the signal's number. It
	// is -1 if it is unknown.
	Code     int  `json:"code"`
	Stopped  bool `json:"stopped,omitempty"`  // the daemon ended the program
	Detached bool `json:"detached,omitempty"` // the daemon left the program running
	Repeats  int  `json:"repeats,omitempty"`  // as in [Stop]

	// Builds is set if the program was a [Program.Command], and there is something to say of its builds.
	Builds *Builds `json:"builds,omitempty"`
}

// Builds says what has come of the builds of a [Program.Command].
type Builds struct {
	Left     []string `json:"left,omitempty"`     // the probed binaries that are left on the disk
	Warnings []string `json:"warnings,omitempty"` // what was not probed, and why, as far as only the end has shown it
}

// A Reason says why a program is paused.
type Reason string

// The reasons for a [Stop].
const (
	AtEntry      Reason = "entry" // before the program's first instruction
	AtMatch      Reason = "match"
	AtStep       Reason = "step"
	AtPause      Reason = "pause" // on request, or by runtime.Breakpoint
	AtBreakpoint Reason = "breakpoint"
	AtPanic      Reason = "panic" // at a panic or a fatal error; the program ends if it is resumed
)

// A Stop describes a paused program.
type Stop struct {
	Number uint64 `json:"number"` // grows by one with each stop
	Reason Reason `json:"reason"`
	Stack

	Match      *Match `json:"match,omitempty"`
	Message    string `json:"message,omitempty"`    // the panic's text, or why a breakpoint's condition failed
	Breakpoint int    `json:"breakpoint,omitempty"` // the debugger's id for the breakpoint

	// Repeats is how many repeats the filter [Distinct] has passed over since the stop before this one.
	Repeats int `json:"repeats,omitempty"`

	// Birth is set if the match is on the text of an error, and the record shows where that error was born.
	Birth *Answer `json:"birth,omitempty"`

	// Past says that the goroutine has moved on, so its variables cannot be read. That happens if
	// several goroutines match at once, and the program is stepped before all of their matches have
	// been reported.
	Past bool `json:"past,omitempty"`
}

// A Stack holds the calls that are in progress in one goroutine.
type Stack struct {
	Process *Process `json:"process,omitempty"` // the goroutine's process; nil for the program's first process

	Goroutine int64   `json:"goroutine"`
	Frames    []Frame `json:"stack"` // innermost first, without the frames of probes
	Focus     int     `json:"focus"` // the index of the user's innermost frame
}

// MaxFrames is the largest number of frames in a [Stack]. The outermost frames are left out.
const MaxFrames = 200

// A Frame is a call in progress.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Edited   bool   `json:"edited,omitempty"` // File is in scope, and has changed since the build
}

// A Match is an expression whose value holds the text that is searched for, or a call during which
// a library handles that text.
type Match struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"` // in bytes, from 1
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`        // just past the expression's last byte
	Expr      string `json:"expr"`             // the expression's source, cut short if it is long
	Type      string `json:"type"`             // "string", "bytes", "interface", "statement", "error" or "panic"
	Origin    bool   `json:"origin"`           // the text is made here, or enters the scope here
	Edited    bool   `json:"edited,omitempty"` // File has changed since the build

	// Field is set if the text is inside the value of Expr. It is the path of the string or the bytes, as in req.User.Name.
	Field string `json:"field,omitempty"`

	// Via names the library function that Expr calls, if a hook in a library saw the text.
	Via string `json:"via,omitempty"`
	// Outside says that no frame on the hook's stack was in scope, so Expr is in a library too.
	Outside bool `json:"outside,omitempty"`
	// ReadEarlier says that the text was read from a connection before this call, and that nothing has matched since.
	ReadEarlier bool `json:"readEarlier,omitempty"`

	// Source is the line of the template that is running, or of the file that the text is being read from, if it is known.
	Source *Source `json:"source,omitempty"`

	// Package is set in a run of tests. It is the import path of the package that is being tested.
	Package string `json:"package,omitempty"`
	// Test names the running test or subtest that the goroutine runs, or was started by, if there is one.
	Test string `json:"test,omitempty"`

	// Value is the whole value, or the part around the text if the value is long.
	Value string `json:"value"`
	Bytes []byte `json:"bytes,omitempty"` // the exact bytes of Value, if Value is not UTF-8
	Start int    `json:"start"`           // where the text starts in Value, in bytes
	End   int    `json:"end"`             // where the text ends in Value

	Offset int `json:"offset"` // where the text starts in the whole value
	Length int `json:"length"` // the length of the whole value
}

// Exact returns Value byte for byte as the program has it, even after a trip through JSON.
func (m *Match) Exact() string {
	if m.Bytes != nil {
		return string(m.Bytes)
	}
	return m.Value
}

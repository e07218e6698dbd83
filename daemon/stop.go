package daemon

import "github.com/rtsearch/rtsearch/instrument/site"

// A Reason says why a program stopped.
type Reason string

// The reasons for a [Stop].
const (
	Matched  Reason = "match"
	Stepped  Reason = "step"
	Paused   Reason = "pause" // on request, or by runtime.Breakpoint
	Panicked Reason = "panic" // or hit a fatal error; it ends if it is resumed
	Exited   Reason = "exit"
)

// A Stop describes a program that is not running.
type Stop struct {
	Reason    Reason
	Goroutine int64
	Stack     []Frame // innermost first, with no frame of a probe
	Focus     int     // the index of the user's innermost frame

	Match    *Match // if Matched
	Message  string // if Panicked
	ExitCode int    // if Exited; 128 plus the number of the signal that ended it

	// Past says that the goroutine has moved on. Its match collided with another,
	// from which the program was stepped.
	Past bool

	hidden int // how many of the agent's frames lie above Stack
}

// MaxFrames bounds the length of a stack.
const MaxFrames = 200

// A Frame is a call in progress.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`

	depth int // Delve's number for it
}

// A Match is a value that holds the text.
type Match struct {
	Site *site.Site

	// Value is the whole value, or a window around the text if the value is long.
	Value      string
	Start, End int // the bounds of the text in Value
	Offset     int // where Value starts in the whole
	Length     int // of the whole
}

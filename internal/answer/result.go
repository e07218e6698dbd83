package answer

import (
	"time"

	"github.com/rtsearch/rtsearch/instrument/match"
)

// A Result is what a record says of a text.
//
// All of its texts come from the program, so whoever shows them must escape them. Apart from the text that was
// asked for, and from paths and lines of source, they hold no value of an environment variable or of a header.
type Result struct {
	// Answers has the best answer first. It is empty if the record has nothing like the text.
	Answers []Answer
	// Output says where the text of the first answer left the program. It is nil if no hook has seen that.
	Output *Output
	// Difference turns the text that was asked for into the nearest text. It is set if the first answer is near.
	Difference []Edit
	// Gaps has a sentence for each way in which the record may lack something. A miss should be shown with them.
	Gaps []string
}

// Found reports whether an answer is not near.
func (r *Result) Found() bool { return len(r.Answers) > 0 && !r.Answers[0].Near }

// A Place is a line of a Go file, of a template or of a data file.
type Place struct {
	File string // absolute
	Line int
	// Excerpt is the line, or for a data file the part of it around the text. The rest of such a file may be secret.
	// If a Go file has changed, it is the expression as it was built, or is empty.
	Excerpt string
	// Edited says that the file has changed since the run. The line may then have moved.
	Edited bool
}

// A Kind says why a place is an answer.
type Kind string

// The kinds of answer.
const (
	Made     Kind = "made"     // the line holds the literal or the format, or computes the text
	Template Kind = "template" // the line is in a template
	Data     Kind = "data"     // the line is in a file that the program has read or embeds
	Input    Kind = "input"    // the text enters the program at the line, as from the environment; see [Answer.Source]
	Error    Kind = "error"    // the text is of an error that the line has made, chosen, or got from a library
	Panic    Kind = "panic"    // the line has panicked
	Call     Kind = "call"     // the text is a path, SQL or a request that the line has used
	Written  Kind = "written"  // a library has made the text, during the call at the line
	Sentinel Kind = "sentinel" // the line declares an error that has not been returned yet; only a [Stop] has such an answer
)

// An Answer is a line that is behind the text.
type Answer struct {
	Place
	Kind Kind
	// Reason says why the line is an answer, as a phrase such as "holds the words of the text".
	Reason string
	// Source names where a text of the kind [Input] comes from, such as "environment variable HOME".
	Source string

	// Near says that the program had no value with the text as it was asked for: it differs, or is only in the source.
	Near bool
	// Uncertain says that the evidence is thin, or that another answer has about as much.
	Uncertain bool

	// Value is the text as it was shown, with a little of its context. Start and End are its bounds there, in bytes.
	Value      string
	Start, End int

	Time      time.Time // when the text was shown or made; zero if it is only in the source
	Goroutine uint64
	// Stack is the stack of that moment, from the answer's line outwards. For a template or a data
	// file, it starts at the line in scope that has executed the template or read the file. It may be empty.
	Stack []match.Frame
	// Package is the import path of the tested package, in a run of tests. Test names the test, if it is known.
	Package, Test string
	// Outside says that no frame was in scope, so that the place is in a dependency.
	Outside bool
	// StartedBy, if it is known, is then the line in scope that has started the goroutine or registered its handler.
	StartedBy *match.Frame

	// Pieces divides the text by its sources, in order. Joined, their texts are the text as it was shown.
	Pieces []Piece
	// Hops lists the ways by which those pieces have gone from one service to another, the earliest first.
	Hops []Hop
	// Service names the service that the answer's line is in. It is set only if there are hops.
	Service string

	// Pause is a search that pauses at the answer. It is nil if none is known.
	Pause *Pause
}

// A Piece is a part of the text that has one source.
type Piece struct {
	Text    string
	Place          // File is empty if the source is not known, or has no line
	Kind    Kind   // empty if the source is not known
	Source  string // as in [Answer]
	Service string // as in [Answer]
}

// A Hop is the passage of some words from one service to another.
type Hop struct {
	From, To HopEnd
	Via      string // a phrase such as "an HTTP response" or "the table notes"
	// Uncertain says that only the words and their time tie the two services together.
	Uncertain bool
}

// A HopEnd is the moment at which a service has sent or received the words of a [Hop].
type HopEnd struct {
	Service string
	Time    time.Time
	// File and Line are the call in scope that has sent or received the words, if one was on the stack.
	File string
	Line int
}

// A Run is a run of a program that has a record. Each of its processes counts as a service.
type Run struct {
	Name   string
	Dir    string // the folder in which it was started
	Record string // the path
	Test   bool

	Started time.Time
	Ended   time.Time // zero while it goes on
	// Related says that the run is known to belong with the one that is asked, as when both are of one module.
	// Less evidence then leads into it.
	Related bool
}

// A Pause holds the arguments of 'rtsearch find --at File:Line Text'. Text may be empty.
// The line is that of the answer if that line runs, and otherwise a line that uses the answer's words.
type Pause struct {
	File    string
	Line    int
	Text    string
	Failing bool // the flag --failing: stop only if the line yields an error, or panics
	// Trigger is empty if the line will not run again unless the program is restarted.
	Trigger Trigger
	// Checksum is set in the record of a command, whose builds differ. It is the SHA-256 of File as it was built, in hexadecimal.
	Checksum string
	// Run is set if the line is in another run than the one that was asked.
	Run *Run
}

// A Trigger says why a line will run again. Mostly it is something that has made the line run, and that a person can repeat.
type Trigger string

// The triggers.
const (
	Request  Trigger = "request"
	Keyboard Trigger = "keyboard"
	Pending  Trigger = "pending" // nothing has to be repeated, since the line has yet to run
)

// An Output is the moment at which a text left the program.
type Output struct {
	// To is "standard output", "standard error", the path of a file, or a phrase such as "an HTTP response".
	To    string
	Time  time.Time
	Stack []match.Frame // from the nearest frame in scope outwards; it may be empty
}

// An Edit is a part of a [Result.Difference]. Where the texts agree, both fields are the same.
type Edit struct{ Asked, Shown string }

package api

import (
	"cmp"
	"time"
)

// WhereParams ask for the lines behind a text that the program has shown.
type WhereParams struct {
	Text string `json:"text"`
	// Services limits the other runs that the text may lead into. Each element is the name of a program, or an
	// absolute folder that holds programs. The default is all of the user's runs, and [NoServices] stands for none.
	Services []string `json:"services,omitempty"`
	// Query may take the place of Text. The question is then about the latest output that a search for the query would have
	// matched. If no output matches, the result has no answers, not even near answers.
	// The query must have no [Query.At].
	Query *Query `json:"query,omitempty"`
}

// NoServices is the element of [WhereParams.Services] that keeps an answer within the program that was asked.
const NoServices = "none"

// A WhereResult is what the record of a run says of a text.
// All of its texts come from the program, so a client that shows them must escape them.
type WhereResult struct {
	// Answers has the best answer first. It is empty if the record has nothing like the text.
	Answers []Answer `json:"answers"`
	// Output says where the text of the first answer left the program, if that is known.
	Output *Output `json:"output,omitempty"`
	// Difference turns the text that was asked for into the nearest text. It is set if the first answer is near.
	Difference []Edit `json:"difference,omitempty"`
	// Gaps has a sentence for each way in which the record may lack something. A miss should be shown with them.
	Gaps []string `json:"gaps,omitempty"`
	// Next is the number, from 1, of the answer at which [MethodBack] pauses by default. It is zero if there is no
	// such answer, as when the program stands on the best line already, or that line is in another program.
	Next int `json:"next,omitempty"`
	// NoPtrace says that ptrace is forbidden where the program runs. No answer has a Pause then.
	NoPtrace bool `json:"noPtrace,omitempty"`
}

// Choose returns the answer with a number, or the answer Next if the number is zero.
// It returns an [*Error] unless there is such an answer, and that answer has a Pause in the program that was asked.
func (r *WhereResult) Choose(number int) (*Answer, error) {
	number = cmp.Or(number, r.Next)
	switch {
	case len(r.Answers) == 0:
		return nil, Errorf(CodeState, "no line is known to be behind the text")
	case r.NoPtrace:
		return nil, Errorf(CodeFailed, "the program cannot be paused, because ptrace is forbidden where it runs")
	case number == 0 && r.Answers[0].Pause != nil && r.Answers[0].Pause.Run == nil:
		return nil, Errorf(CodeState, "the latest match was already on the line behind its text, or on the nearest line that runs with it")
	case number < 0 || number > len(r.Answers):
		return nil, Errorf(CodeInvalidParams, "there is no answer %d; the answers are 1 to %d", number, len(r.Answers))
	}
	chosen := &r.Answers[max(number, 1)-1]
	if chosen.Pause == nil {
		return nil, Errorf(CodeState, "no line that has run is known to use %s:%d", chosen.File, chosen.Line)
	}
	if err := chosen.Pause.CheckRecord(""); err != nil {
		return nil, err
	}
	return chosen, nil
}

// Found reports whether there is an answer that is not near.
func (r *WhereResult) Found() bool { return len(r.Answers) > 0 && !r.Answers[0].Near }

// A Place is a line of a Go file, of a template or of a data file.
type Place struct {
	File    string `json:"file,omitempty"` // absolute
	Line    int    `json:"line,omitempty"`
	Excerpt string `json:"excerpt,omitempty"` // the line, or for a data file the part of it around the text
	Edited  bool   `json:"edited,omitempty"`  // File has changed since the run, so the line may have moved
}

// A Kind says why a place is an answer. Later releases may add kinds.
type Kind string

// The kinds of answer.
const (
	KindMade     Kind = "made"     // the line holds the literal or the format, or computes the text
	KindTemplate Kind = "template" // the line is in a template
	KindData     Kind = "data"     // the line is in a file that the program has read or embeds
	KindInput    Kind = "input"    // the text enters the program at the line; see [Answer.Source]
	KindError    Kind = "error"    // the text is of an error that the line has made, chosen, or got from a library
	KindPanic    Kind = "panic"    // the line has panicked
	KindCall     Kind = "call"     // the text is a path, SQL or a request that the line has used
	KindWritten  Kind = "written"  // a library has made the text, during the call at the line
	// KindSentinel is only for the text of a match. The line declares an error that has not been returned yet.
	KindSentinel Kind = "sentinel"
)

// An Answer is a line that is behind a text.
type Answer struct {
	Place
	Kind Kind `json:"kind"`
	// Reason says why the line is an answer, as a phrase for people, such as "holds the words of the text".
	Reason string `json:"reason,omitempty"`
	// Source names where a text of the kind [KindInput] comes from, such as "environment variable HOME".
	Source string `json:"source,omitempty"`

	// Near says that the text was not shown as it was asked for: it differs, or is only in the source.
	Near bool `json:"near"`
	// Uncertain says that the evidence is thin, or that another answer has about as much.
	Uncertain bool `json:"uncertain,omitempty"`

	// Value is the text as it was shown, with a little of its context. It is always valid UTF-8.
	Value string `json:"value"`
	Start int    `json:"start"` // where the text starts in Value, in bytes
	End   int    `json:"end"`   // where the text ends in Value

	Time      time.Time `json:"time,omitzero"` // when the text was shown or made; zero if it is only in the source
	Goroutine int64     `json:"goroutine,omitempty"`
	// Stack is the stack of that moment, from the answer's line outwards. For a template or a data
	// file, it starts at the line in scope that has executed the template or read the file. It may be empty.
	Stack []Frame `json:"stack"`
	// Package and Test are set in a run of tests, as in a [Match].
	Package string `json:"package,omitempty"`
	Test    string `json:"test,omitempty"`
	// Outside says that no frame was in scope, so that the place is in a dependency.
	Outside bool `json:"outside,omitempty"`
	// StartedBy, if it is known, is then the line in scope that has started the goroutine or registered its handler.
	StartedBy *Frame `json:"startedBy,omitempty"`

	// Pieces divides the text by its sources, in order. Joined, their texts are the text as it was shown.
	Pieces []Piece `json:"pieces"`
	// Hops lists the ways by which those pieces have gone from one service to another, the earliest first.
	Hops []Hop `json:"hops,omitempty"`
	// Service names the service that the answer's line is in. It is set only if there are hops.
	Service string `json:"service,omitempty"`

	// Pause is a search that pauses at the answer. It is nil if none is known.
	Pause *Pause `json:"pause,omitempty"`
}

// A Piece is a part of a text that has one source.
type Piece struct {
	Text    string `json:"text"`
	Place          // File is empty if the source is not known, or has no line
	Kind    Kind   `json:"kind,omitempty"`    // empty if the source is not known
	Source  string `json:"source,omitempty"`  // as in [Answer]
	Service string `json:"service,omitempty"` // as in [Answer]
}

// A Hop is the passage of some words from one service to another.
type Hop struct {
	From HopEnd `json:"from"`
	To   HopEnd `json:"to"`
	// Via is a phrase for people, such as "an HTTP response" or "the table notes".
	Via string `json:"via"`
	// Uncertain says that only the words and their time tie the two services together.
	Uncertain bool `json:"uncertain,omitempty"`
}

// A HopEnd is the moment at which a service has sent or received the words of a [Hop].
type HopEnd struct {
	Service string    `json:"service"`
	Time    time.Time `json:"time"`
	// File and Line are the call in scope that has sent or received the words, if one was on the stack.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// An Output is the moment at which a text left the program.
type Output struct {
	// To is "standard output", "standard error", the path of a file, or a phrase such as "an HTTP response".
	To    string    `json:"to"`
	Time  time.Time `json:"time,omitzero"`
	Stack []Frame   `json:"stack"` // from the nearest frame in scope outwards; it may be empty
}

// An Edit is a stretch of a [WhereResult.Difference]. Where the texts agree, both fields are the same.
type Edit struct {
	Asked string `json:"asked"`
	Shown string `json:"shown"`
}

// Package api defines the messages between the daemon and its clients.
// docs/api.md describes the protocol.
package api

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
)

// The paths of the websockets. They hold the protocol's version.
const (
	Path    = "/v1"
	DAPPath = Path + "/dap"
)

// Revision grows by one with each release that adds to the protocol or to the
// commands that editors run, so that they can tell an rtsearch that is too old.
const Revision = 4

// MaxMessage is the size in bytes of the largest message that a client may send.
const MaxMessage = 1 << 20

// An Endpoint says how to reach a daemon.
type Endpoint struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Token  string `json:"token"`
	Daemon int    `json:"daemon"` // its process id
	// Private says that a search has started the program for itself, so no other search joins it.
	Private bool `json:"private,omitempty"`
}

// The methods. Each answers with a [State], unless its parameters say otherwise.
const (
	MethodStatus   = "status"
	MethodStart    = "start"   // [StartParams]
	MethodRestart  = "restart" // [StartParams]
	MethodFind     = "find"    // [FindParams]
	MethodNext     = "next"    // [NextParams]
	MethodClear    = "clear"
	MethodContinue = "continue"
	MethodPause    = "pause"
	MethodStep     = "step"   // [StepParams]
	MethodMute     = "mute"   // [Line] or [MuteParams]
	MethodUnmute   = "unmute" // [Line]
	MethodStack    = "stack"  // [Scope]
	MethodLocals   = "locals" // [Scope]
	MethodEval     = "eval"   // [EvalParams]
	MethodAttend   = "attend" // [AttendParams]
	MethodOwn      = "own"
	MethodStop     = "stop"
)

// The notifications.
const (
	NotifyProgress = "progress" // [Progress]
	NotifyState    = "state"    // [State]
	NotifyMatch    = "match"    // [Stop]
	NotifyExit     = "exit"     // [Exit]
)

// StartParams say how a program begins.
type StartParams struct {
	Paused bool `json:"paused,omitempty"` // hold it before its first instruction
	// Query and Filter, if Query is set, replace the daemon's for the program that is started.
	Query  *Query `json:"query,omitempty"`
	Filter Filter `json:"filter,omitempty"`
}

// A Query says what to search for. The options combine as those of grep do.
type Query struct {
	Text       string `json:"text"`
	Bytes      []byte `json:"bytes,omitempty"` // takes the place of Text, which JSON would mend, if it is not UTF-8
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	WholeWord  bool   `json:"wholeWord,omitempty"`
	Regexp     bool   `json:"regexp,omitempty"`
	// NoShortcuts is --exact: each text is scanned in full at each read.
	NoShortcuts bool `json:"exact,omitempty"`
	// At is --at: the only line on which a match counts. With no text, each time that it is reached is one.
	At Line `json:"at,omitzero"`
}

// SetText sets the text, be it UTF-8 or not.
func (q *Query) SetText(text string) {
	if q.Text, q.Bytes = text, nil; !utf8.ValidString(text) {
		q.Bytes = []byte(text)
	}
}

// Exact returns the text to search for.
func (q *Query) Exact() string {
	if q.Bytes != nil {
		return string(q.Bytes)
	}
	return q.Text
}

func (q *Query) plain() query.Query {
	return query.Query{
		Text: q.Exact(), IgnoreCase: q.IgnoreCase, WholeWord: q.WholeWord, Regexp: q.Regexp, NoShortcuts: q.NoShortcuts,
		File: q.At.File, Line: q.At.Line,
	}
}

// Equal reports whether two queries are the same.
func (q *Query) Equal(other Query) bool { return q.plain() == other.plain() }

// Compile checks and compiles the query.
func (q *Query) Compile() (*query.Compiled, error) {
	compiled, err := query.Compile(q.plain())
	if err != nil {
		return nil, Errorf(CodeInvalidParams, "%v", err)
	}
	return compiled, nil
}

// A Filter says at which matches to stop.
type Filter string

// The filters.
const (
	Every  Filter = "every"  // each evaluation that matches
	New    Filter = "new"    // only on lines that have not been reported
	Origin Filter = "origin" // only where the text is made, or enters the scope
)

// Check reports a filter that does not exist. The empty one stands for the default.
func (f Filter) Check() error {
	if f != "" && f != Every && f != New && f != Origin {
		return Errorf(CodeInvalidParams, "there is no filter %q; the choices are every, new and origin", string(f))
	}
	return nil
}

// FindParams set the query, and go to its first match.
type FindParams struct {
	Query
	NextParams
}

// NextParams say which match to go to.
type NextParams struct {
	// Filter is [Every] by default for a find. For a next, it is that of the find.
	Filter Filter `json:"filter,omitempty"`
	// Async asks for the answer at once, and not when the program stops.
	Async bool `json:"async,omitempty"`
}

// A Direction says how to step.
type Direction string

// The directions.
const (
	In   Direction = "in"
	Over Direction = "over"
	Out  Direction = "out"
)

// StepParams describe a step.
type StepParams struct {
	Direction Direction `json:"direction"`
	Goroutine int64     `json:"goroutine,omitempty"` // by default that of the stop
	Async     bool      `json:"async,omitempty"`     // as for [NextParams]
}

// A Line is a line of source. The zero value mutes the line of the present match, and unmutes all.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// MuteParams name a line to mute.
type MuteParams struct {
	Line
	// Source, if set, is the text of the file as an editor has it. The line's number
	// then counts in that text, and not in the text that was compiled.
	Source string `json:"source,omitempty"`
}

// A Scope chooses a frame. A stack answers with a [Stack], and locals with a list of [Variable].
type Scope struct {
	Goroutine int64 `json:"goroutine,omitempty"` // by default that of the stop
	Frame     *int  `json:"frame,omitempty"`     // by default the one in focus
}

// EvalParams ask for the value of a Go expression, as a [Variable].
type EvalParams struct {
	Expr string `json:"expr"`
	Scope
}

// AttendParams say whether a person is at this client. While one is, the program
// pauses at a panic and at runtime.Breakpoint.
type AttendParams struct {
	On bool `json:"on"`
}

// A Message is a request, a response or a notification of JSON-RPC 2.0.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// JSONRPC is the Version of every [Message].
const JSONRPC = "2.0"

// Package api defines the messages that an rtsearch daemon and its clients exchange.
//
// The protocol is JSON-RPC 2.0 on a websocket, and docs/api.md describes it. A client sends a
// [Message] that names one of the methods, with parameters such as [FindParams]. The daemon answers
// with a result, which is usually a [State], or with an [Error]. It also sends the State to every
// client at each change. Package client makes such calls.
//
// This package and package client are the only packages of rtsearch that other modules may import.
// Within one version of the protocol, their names, fields and values are only added to.
package api

import "encoding/json"

// The URL paths of the daemon's two websockets. They hold the protocol's version.
const (
	Path    = "/v1"
	DAPPath = Path + "/dap"
)

// Revision grows by one with each release that adds to the protocol or to the commands that
// editors run. An editor compares it with the revision that the editor needs.
const Revision = 6

// MaxMessage is the size in bytes of the largest message that a client may send.
const MaxMessage = 1 << 20

// An Endpoint says how to reach a daemon.
type Endpoint struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Token  string `json:"token"`
	Daemon int    `json:"daemon"` // the daemon's process id
	// Private says that one search has started the daemon for itself, so no other search joins it.
	Private bool `json:"private,omitempty"`
	// Via is set if the program is on another machine. It is the command that leads there, for people to read.
	Via string `json:"via,omitempty"`
}

// The methods, with the types of their parameters. Each answers with a [State], unless another
// result is named here.
const (
	MethodStatus   = "status"
	MethodStart    = "start"   // [StartParams]
	MethodRestart  = "restart" // [StartParams]
	MethodFind     = "find"    // [FindParams]
	MethodNext     = "next"    // [NextParams]
	MethodClear    = "clear"
	MethodContinue = "continue"
	MethodPause    = "pause"
	MethodStep     = "step"     // [StepParams]
	MethodMute     = "mute"     // [Line] or [MuteParams]
	MethodUnmute   = "unmute"   // [Line]
	MethodStack    = "stack"    // [Scope]; answers with a [Stack]
	MethodLocals   = "locals"   // [Scope]; answers with a list of [Variable]
	MethodEval     = "eval"     // [EvalParams]; answers with a [Variable]
	MethodWhere    = "where"    // [WhereParams]; answers with a [WhereResult]
	MethodBehind   = "behind"   // like where, for the text of the latest match; answers with a [WhereResult]
	MethodBack     = "back"     // [BackParams]
	MethodTrace    = "trace"    // [TraceParams]
	MethodEndTrace = "endTrace" // [EndTraceParams]
	MethodAttend   = "attend"   // [AttendParams]
	MethodOwn      = "own"
	MethodStop     = "stop"

	MethodResumeOnLeave = "resumeOnLeave"
)

// The notifications that the daemon sends, with the types of their parameters.
const (
	NotifyProgress = "progress" // [Progress]
	NotifyState    = "state"    // [State]
	NotifyMatch    = "match"    // [Stop]
	NotifyExit     = "exit"     // [Exit]
)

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

package api

import "fmt"

// An Error is the answer to a request that failed. Its Message is for people, and may be reworded
// in any release. Programs should act on Code and Data.
type Error struct {
	Code    int        `json:"code"`
	Message string     `json:"message"`
	Data    *ErrorData `json:"data,omitempty"` // nil unless the error has a [Cause]
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Cause returns the cause in e.Data, or zero if the error has no data.
func (e *Error) Cause() Cause {
	if e.Data == nil {
		return 0
	}
	return e.Data.Cause
}

// Errorf returns an [*Error] with the given code and a formatted message.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// The values of [Error.Code]. JSON-RPC defines the negative codes.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeUnknownMethod  = -32601
	CodeInvalidParams  = -32602

	CodeFailed   = 1 // the operation was tried, and failed; [Error.Cause] may say why
	CodeState    = 2 // the program is not in a state that allows the operation
	CodeReplaced = 3 // the process has called exec, and its new program cannot be searched
)

// ErrorData says why a build has failed, so that a client can word its own advice.
type ErrorData struct {
	Cause  Cause  `json:"cause"`
	Detail string `json:"detail,omitempty"` // each cause says what this holds
	// Dir is the folder that the paths in a compiler's output are relative to. It is empty if that is
	// the folder that the daemon builds in.
	Dir string `json:"dir,omitempty"`
}

// A Cause tells apart the errors whose code is [CodeFailed]. No cause has the same number as a code,
// so DAP can carry either in the id of an error.
type Cause int

// The causes.
const (
	CauseCancelled Cause = 101 // a client cancelled the build
	CauseCompile   Cause = 102 // the program does not compile or link; Detail is the go command's output
	CauseNoPackage Cause = 103 // the package to build does not exist
	CauseNoMain    Cause = 104 // there is no main package; Detail is the package pattern, or "this module"
	CauseScope     Cause = 105 // a pattern of the scope is of no use; Detail is the pattern and its problem
)

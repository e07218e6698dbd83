package monkey

import (
	"fmt"
	"path/filepath"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
)

// A Fault is what is made to go wrong during one request, or during one run of a test.
type Fault struct {
	Kind agentfault.Kind `json:"kind"`

	// For invalid input, Detail says which input is invalid and how, as in `query "page" is negative`.
	// The field input has only the first part, `query "page"`, and is not stored.
	Detail string `json:"detail,omitempty"`
	input  string

	// These fields identify the outside call that the fault strikes. They are zero for other faults.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Expr string `json:"expr,omitempty"` // the call's source text, by which a replay finds a call that has moved
	// Occurrence says which of the operations on that line is struck, counted from 0. A line may run in
	// a loop, and one call may make several operations, such as opening and reading a file.
	Occurrence int `json:"turn,omitempty"`
}

// The monkey causes these faults by what it sends. Hooks in the program inject all other faults.
const (
	faultInvalidInput agentfault.Kind = "invalid-input"
	faultTwice        agentfault.Kind = "twice" // the request is repeated, after its reply or at the same time
)

// position returns the place of the call as the hooks expect it, such as "main.go:12",
// or "" if the fault is not aimed at a call.
func (f *Fault) position() string {
	if f.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(f.File), f.Line)
}

// encodeForHooks returns the text that tells the hooks the number of a request, and which fault to inject
// into it. The fault may be nil. The text is the value of [agentfault.RequestHeader] or [agentfault.RequestVariable].
func (f *Fault) encodeForHooks(requestNumber uint32) string {
	if f == nil {
		f = &Fault{Kind: agentfault.None}
	}
	return fmt.Sprintf("%d %s %d %s", requestNumber, f.Kind, f.Occurrence, f.position())
}

// String describes the fault for the user, as in "file-error at main.go:10".
func (f *Fault) String() string {
	text := string(f.Kind)
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	if f.File != "" {
		text += " at " + f.position()
	}
	if f.Occurrence > 0 {
		text += fmt.Sprintf(", in its operation %d", f.Occurrence+1)
	}
	return text
}

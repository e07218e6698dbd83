package site

import "github.com/rtsearch/rtsearch/agent/rt"

// A Call is a call in scope. Any call may lead to a hook, and a stack tells only its line. So the table lists
// the calls, and the text that a hook sees is credited to the innermost call in scope on the hook's stack.
type Call struct {
	Site        // only the position and Expr are set, and Unprobed for a call in test code
	Name string // of the function or method that is called; empty for a function value

	// FrameFile and FrameLine say where a stack shows the call, which is at its opening parenthesis.
	// They differ from the physical position as in a [Relocation].
	FrameFile string
	FrameLine int

	// Probed says that a result of the call is a string or bytes, and has a probe.
	Probed bool

	// LikePrintf says that the callee's last parameter is ...any.
	LikePrintf bool
	// ShowsOperands says that each argument is a text, which has a probe, or is a plain number.
	ShowsOperands bool

	// Backend is the backend that the callee is known to use, or zero. Only
	// some functions of the standard library and of pgx are known.
	Backend rt.Backend
}

// indexCalls returns the calls by the position at which a stack shows them.
func (t *Table) indexCalls() map[Position][]*Call {
	calls := make(map[Position][]*Call)
	for _, p := range t.packages {
		for i := range p.Calls {
			call := &p.Calls[i]
			at := Position{frameKey(call.FrameFile), call.FrameLine}
			calls[at] = append(calls[at], call)
		}
	}
	return calls
}

// Calls returns the calls that a stack shows at a line. In a build
// with probes on texts, a call comes after the calls among its arguments.
func (t *Table) Calls(file string, line int) []*Call {
	return t.calls()[Position{frameKey(file), line}]
}

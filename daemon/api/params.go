package api

// StartParams say how a program starts.
type StartParams struct {
	Paused bool `json:"paused,omitempty"` // hold the program before its first instruction
	// If Query is set, Query and Filter replace the daemon's query and filter.
	Query  *Query `json:"query,omitempty"`
	Filter Filter `json:"filter,omitempty"`
	// Check is a query that the client is going to set next. If its place is seen to be wrong, the old program stays.
	Check *Query `json:"check,omitempty"`
}

// A Filter says at which matches a search stops.
type Filter string

// The filters.
const (
	Every  Filter = "every"  // each evaluation that matches
	New    Filter = "new"    // only on lines that have not been reported
	Origin Filter = "origin" // only where the text is made, or enters the scope
	// Distinct is like Every, but passes over the repeats of a line with the same value within one call.
	Distinct Filter = "distinct"
)

// Check returns an [*Error] if there is no such filter. The empty filter is valid, and stands for
// the default.
func (f Filter) Check() error {
	if f != "" && f != Every && f != Distinct && f != New && f != Origin {
		return Errorf(CodeInvalidParams, "there is no filter %q; the choices are every, distinct, new and origin", string(f))
	}
	return nil
}

// ForPerson returns the filter for a Find Next that a person gives, in a search whose filter is f. chosen is the filter
// that this person has asked for, if any. A person does not want repeats, but a script that shares the search does.
// So the search itself keeps the default, [Every].
func (f Filter) ForPerson(chosen Filter) Filter {
	if chosen == "" && f == Every {
		return Distinct
	}
	return f
}

// FindParams set the query, and go to its first match.
type FindParams struct {
	Query
	NextParams
}

// NextParams say which match to go to.
type NextParams struct {
	// Filter defaults to [Every] for a find, and to the filter of the last find for a next.
	Filter Filter `json:"filter,omitempty"`
	// Async asks for the answer at once, and not when the program stops.
	Async bool `json:"async,omitempty"`
}

// A Direction says whether a step goes into a call, over it, or out of the present function.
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
	Goroutine int64     `json:"goroutine,omitempty"` // defaults to the goroutine of the stop
	Async     bool      `json:"async,omitempty"`     // as in [NextParams]
}

// A Line is a line of a source file. Given the zero Line, the method mute takes the line of the
// present match, and unmute takes all lines.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// MuteParams name a line whose matches are to be skipped.
type MuteParams struct {
	Line
	// Source, if set, is the text of the file as an editor has it. The line's number
	// then counts in that text, and not in the text that was compiled.
	Source string `json:"source,omitempty"`
}

// A Scope chooses a frame of a goroutine in the paused program.
type Scope struct {
	Goroutine int64 `json:"goroutine,omitempty"` // defaults to the goroutine of the stop
	Frame     *int  `json:"frame,omitempty"`     // defaults to [Stack.Focus]
}

// EvalParams ask for the value of a Go expression.
type EvalParams struct {
	Expr string `json:"expr"`
	Scope
}

// AttendParams say whether a person is watching this client. While a person is watching any
// client, the program pauses at a panic and at runtime.Breakpoint.
type AttendParams struct {
	On bool `json:"on"`
}

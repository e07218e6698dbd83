// Package match decodes what the agent reports, a site's id or a hook's stack, into a place in the source and a
// value for the user to read. The debugger and the reader of traces both use it, so they describe a match alike.
//
// This file has the types and the entry points. call.go picks the call in scope that has led to a hook,
// frame.go corrects the frames of a stack, value.go finds the text in its value and cuts a long value short,
// and field.go names a field. origin.go weighs the evidence for an origin, and history.go knows which texts are new.
// source.go finds the line of the template or the data file behind a match.
//
// This package is a part of rtsearch, and is not for import by other modules.
package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Match is an expression whose value holds the text, or a call during which a library handles the text.
// Traces store it as JSON.
type Match struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"` // in bytes, from 1
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"` // just past the last byte of Expr
	Expr      string `json:"expr"`
	Type      string `json:"type"`             // a [site.Type], or [Statement]
	Origin    bool   `json:"origin"`           // the text is made here, or enters the scope here
	Edited    bool   `json:"edited,omitempty"` // File has changed since the build

	// Field is set if the text is inside the value of Expr. It is the path of the string or the bytes, as in req.User.Name.
	Field string `json:"field,omitempty"`

	// Via is set if a hook has seen the text. It names the library function that Expr calls.
	Via string `json:"via,omitempty"`
	// Outside says that the hook had no frame in scope on its stack, so that Expr is in a library.
	Outside bool `json:"outside,omitempty"`
	// ReadEarlier says that the text was read from a connection before this call, and that nothing has matched since.
	ReadEarlier bool `json:"readEarlier,omitempty"`

	// Source is the line of the template that is running, or of the file that the text is being read from, if it is known.
	Source *Source `json:"source,omitempty"`

	// Package is set in a run of tests. It is the import path of the package that is being tested.
	Package string `json:"package,omitempty"`
	// Test names the running test or subtest that the goroutine runs, or was started by, if there is one.
	Test string `json:"test,omitempty"`

	// Value is the whole value, or a window around the text if the value is long.
	Value string `json:"value"`
	Bytes []byte `json:"bytes,omitempty"` // a copy of Value if that is not UTF-8, which JSON would spoil
	Start int    `json:"start"`           // Start and End are the bounds of the text in Value, in bytes
	End   int    `json:"end"`

	Offset int `json:"offset"` // where the text starts in the whole value
	Length int `json:"length"` // of the whole value
}

// Statement is the Type of a match that has no value. See [AtLine].
const Statement = "statement"

// Exact returns Value as the program has it, even after a trip through JSON.
func (m *Match) Exact() string {
	if m.Bytes != nil {
		return string(m.Bytes)
	}
	return m.Value
}

// A Hit is an [agent.Hit] that has been read out of a program.
type Hit struct {
	Site  site.ID    // of the probe that has matched; it is not used for a hook
	After site.ID    // the site of the goroutine's latest earlier match at a probe
	Hook  agent.Hook // zero for a probe
	Clues agent.Clues
	Field string // for a probe of fields, the path from the site's value to the text

	Provenance agent.Provenance // for a [SourceFinder]

	// These offsets count from the start of the whole value.
	End    int // where the text ends
	Seam   int // the bytes before this offset were searched earlier, as the earlier pieces of a stream are
	Length int // of the whole value

	Window string // the part of the value around End
	Offset int    // where Window starts in the whole value
}

// New describes a hit, and adds it to the history of its search. The stack, which may be empty, must
// have been through [Locate], and must not have the agent's frames. The first frame is the innermost.
//
// New also returns the index of the frame that holds the match; the frames before it belong to libraries. It sets
// that frame's position to the start of the match, because a stack may show a later line of the expression.
func New(table *site.Table, q *query.Compiled, history *History, hit Hit, stack []Frame) (m *Match, frameIndex int, err error) {
	if hit.Hook != 0 && len(stack) > 0 {
		var call *site.Call
		m, call, frameIndex = fromHook(table, hit, stack)
		m.setValue(q, hit)
		history.judge(q, m, hookEvidence(table, q, hit, m, call, stack[:frameIndex]), showsTextIsHeld(hit, m, call))
	} else {
		s := table.Site(hit.Site)
		if s == nil {
			return nil, 0, fmt.Errorf("the program reports site %#x, which is not in its table", hit.Site)
		}
		if s.Constant {
			hit = Hit{Window: s.Value, Length: len(s.Value)} // the probe of a constant passes no value
		}
		m = newMatch(s)
		m.setValue(q, hit)
		if s.Type == site.Fields {
			m.setField(s, hit)
		}
		history.judge(q, m, probeEvidence(table, q, hit, s), true)
	}
	if len(stack) > 0 {
		stack[frameIndex].File = m.File
		stack[frameIndex].Line = m.Line
	}
	return m, frameIndex, nil
}

// newMatch returns a match at a site, with no value yet.
func newMatch(s *site.Site) *Match {
	return &Match{
		File:      s.File,
		Line:      s.Line,
		Column:    s.Column,
		EndLine:   s.EndLine,
		EndColumn: s.EndColumn,
		Expr:      s.Expr,
		Type:      string(s.Type),
	}
}

// fromHook returns a match at the innermost call in scope that has led to a hook, that call, and the index of its
// frame. If no frame is in scope, it takes the call of the hooked function. The stack must not be empty.
func fromHook(table *site.Table, hit Hit, stack []Frame) (m *Match, call *site.Call, frameIndex int) {
	// The first frame is the hooked function, which is passed over even if it is in scope.
	callers := stack[1:]
	if len(callers) > 0 {
		inScope := slices.IndexFunc(callers, func(f Frame) bool { return table.InScope(f.File) })
		frameIndex = 1 + max(inScope, 0)
	}
	frame := stack[frameIndex]
	callee := stack[max(frameIndex-1, 0)].Function
	call = findCall(table, frame, callClues{
		compiled: table.Compiled(frame.position()),
		callee:   callee,
		previous: table.Site(hit.After),
		value:    hit.Window,
	})

	m = newMatch(&call.Site)
	m.Type = string(site.Bytes)
	m.Via = callee
	if callee == printHook {
		m.Via = builtinOf(call)
	}
	m.ReadEarlier = hit.Hook.Role() == agent.ReadEarlier
	m.Outside = callee != "" && !table.InScope(frame.File)
	return m, call, frameIndex
}

// printHook is the function of the runtime in which a hook sees the output of print and println.
const printHook = "runtime.printunlock"

// builtinOf returns the name of the builtin that a call prints with.
func builtinOf(call *site.Call) string {
	if strings.HasPrefix(call.Expr, "print(") {
		return "print"
	}
	return "println"
}

// AtLine describes the arrival at a frame's line, for a search that has a line but no text.
func AtLine(frame Frame) *Match {
	line := wholeLine(frame)
	m := newMatch(&line)
	m.Type = Statement
	return m
}

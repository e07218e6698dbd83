// Package match turns what the agent reports into a place in the source and a value.
// It is the same for a debugger and for a trace.
package match

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Frame is a call in progress.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Edited   bool   `json:"edited,omitempty"` // File is in scope, and has changed since the build
}

// A Match is an expression whose value holds the text, or a call during which a library handles it.
type Match struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"` // in bytes, from 1
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"` // just past its last byte
	Expr      string `json:"expr"`
	Type      string `json:"type"`
	Origin    bool   `json:"origin"`
	Edited    bool   `json:"edited,omitempty"`

	// Via names the library function that Expr calls, if it was a hook that saw the text.
	Via string `json:"via,omitempty"`
	// Outside says that the hook had no frame in scope on its stack.
	Outside bool `json:"outside,omitempty"`

	// Value is the whole value, or a window around the text if the value is long.
	Value string `json:"value"`
	Bytes []byte `json:"bytes,omitempty"` // Value exactly, if it is not UTF-8
	Start int    `json:"start"`           // the bounds of the text in Value, in bytes
	End   int    `json:"end"`

	Offset int `json:"offset"` // where the text starts in the whole value
	Length int `json:"length"` // of the whole value
}

// Exact returns Value as the program has it, even after a trip through JSON.
func (m *Match) Exact() string {
	if m.Bytes != nil {
		return string(m.Bytes)
	}
	return m.Value
}

// MaxFrames bounds the length of a stack.
const MaxFrames = 200

// A Hit is an [agent.Hit] that has been read out of a program.
type Hit struct {
	Site, After       site.ID
	Hook              agent.Hook
	End, Seam, Length int

	Window string // the part of the value around End
	Offset int    // where that starts
}

// New describes a hit, given its stack after [Locate], without the agent's frames. It returns how
// many frames of libraries lie above that of the match, and corrects the place of that one.
func New(table *site.Table, q *query.Compiled, hit Hit, stack []Frame) (m *Match, library int, _ error) {
	var at *site.Site
	var via string
	if hit.Hook != 0 && len(stack) > 0 {
		at, via, library = credit(table, hit, stack)
	} else if at = table.Site(hit.Site); at == nil {
		return nil, 0, fmt.Errorf("the program reports site %#x, which is not in its table", hit.Site)
	} else if at.Constant {
		hit = Hit{Window: at.Value, Length: len(at.Value)}
	}
	m = &Match{
		File: at.File, Line: at.Line, Column: at.Column, EndLine: at.EndLine, EndColumn: at.EndColumn,
		Expr: at.Expr, Type: string(at.Type), Origin: at.Origin, Via: via,
		Outside: via != "" && !inScope(table, stack[library]),
	}
	m.setValue(q, hit)
	if len(stack) > 0 {
		stack[library].File, stack[library].Line = at.File, at.Line
	}
	return m, library, nil
}

// credit finds the call in scope that led to a hook. With none, it takes that of the hooked function.
func credit(table *site.Table, hit Hit, stack []Frame) (_ *site.Site, via string, library int) {
	library = 1 + slices.IndexFunc(stack[1:], func(f Frame) bool { return inScope(table, f) })
	library = min(max(library, 1), len(stack)-1)
	frame, via := stack[library], stack[max(0, library-1)].Function
	argument := table.Site(hit.After)
	at := callAt(table, frame, clue{table.Compiled(frame.position()), via, argument, hit.Window})
	// A call that was handed the text only passes it on.
	at.Type, at.Origin = site.Bytes, hit.Hook.Role() == agent.Reads || argument == nil || !at.Holds(argument)
	return &at, via, library
}

// Call returns the place of the call that a frame makes to a function. The frame is as the program has it, before [Locate].
func Call(table *site.Table, frame Frame, function string) site.Site {
	return callAt(table, frame, clue{compiled: []site.Position{frame.position()}, function: function})
}

func callAt(table *site.Table, frame Frame, c clue) site.Site {
	if call := pick(table, frame, c); call != nil {
		return call.Site
	}
	return wholeLine(frame)
}

// AtLine describes a line that a search with no text has reached.
func AtLine(frame Frame) *Match {
	at := wholeLine(frame)
	return &Match{File: at.File, Line: at.Line, Column: at.Column, EndLine: at.EndLine, EndColumn: at.EndColumn, Expr: at.Expr, Type: Statement}
}

// Statement is the type of a match that has no value.
const Statement = "statement"

func inScope(table *site.Table, f Frame) bool {
	return table.InScope(f.File)
}

// wholeLine stands in where no call is known, as in a library.
func wholeLine(frame Frame) site.Site {
	src, _ := os.ReadFile(frame.File) // without it, the range is empty
	var line string
	if lines := bytes.SplitN(src, []byte("\n"), frame.Line+1); 0 < frame.Line && frame.Line <= len(lines) {
		line = string(lines[frame.Line-1])
	}
	text := strings.TrimSpace(line)
	column := 1 + strings.Index(line, text)
	return site.Site{File: frame.File, Line: frame.Line, Column: column, EndLine: frame.Line, EndColumn: column + len(text), Expr: text}
}

// FunctionName spells a function as a traceback does, with no shapes of type arguments.
func FunctionName(symbol string) string {
	if open, end := strings.Index(symbol, "["), strings.LastIndex(symbol, "]"); 0 <= open && open < end {
		return symbol[:open] + "[...]" + symbol[end+1:]
	}
	return symbol
}

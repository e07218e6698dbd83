package adapter

// This file adds a frame for the source of a match, which is a line of a template or of a data file.

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// frameAt returns frame i of a stop's stack, counting the frame of its match's source.
func (a *adapter) frameAt(stop *session.Stop, i int) dap.StackFrame {
	switch s := sourceOf(stop); {
	case s == nil || i < s.Depth:
		return a.stackFrame(stop, i, a.frameID(stop, i))
	case i > s.Depth:
		return a.stackFrame(stop, i-1, a.frameID(stop, i-1))
	case stop.Past:
		return a.sourceFrame(s, firstPastFrameID+len(stop.Frames))
	default:
		return a.sourceFrame(s, a.frameID(stop, callerOfSource(stop, s)))
	}
}

// sourceOf returns the source of a stop's match, or nil if the stop's stack has no frame for one.
func sourceOf(stop *session.Stop) *api.Source {
	if m := stop.Match; m != nil && m.Source != nil && m.Source.Depth < len(stop.Frames) {
		return m.Source
	}
	return nil
}

// callerOfSource returns the index of the frame that runs a template or reads a file. That frame has the template's data.
func callerOfSource(stop *session.Stop, s *api.Source) int {
	isCaller := func(f api.Frame) bool {
		return !slices.ContainsFunc([]string{"text/template.", "html/template.", "reflect.", "runtime.call"},
			func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) })
	}
	return s.Depth + max(0, slices.IndexFunc(stop.Frames[s.Depth:], isCaller))
}

// sourceFrame returns the frame for a source. The id says whose variables it shows.
func (a *adapter) sourceFrame(s *api.Source, id int) dap.StackFrame {
	name := filepath.Base(s.File)
	column := a.client.firstColumn() + utf16Offset(&api.Match{File: s.File}, s.Line, s.Column)
	frame := dap.StackFrame{
		Id:        id,
		Name:      s.Kind + " " + name,
		Source:    a.client.source(s.File),
		Line:      a.client.line(s.Line),
		Column:    column,
		EndLine:   a.client.line(s.Line),
		EndColumn: column + len(utf16.Encode([]rune(s.Excerpt[s.Start:s.End]))),
	}
	if s.Kind == api.ReadSource { // The program is not running that file, so an editor should open the call that reads it.
		frame.PresentationHint = "subtle"
		frame.Source.PresentationHint = "deemphasize"
	}
	return frame
}

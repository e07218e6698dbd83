package adapter

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/internal/render"
)

// threads lists the goroutines of the process that has the stop. A client needs a thread in any state, so one
// placeholder stands for a program whose goroutines cannot be listed.
func (a *adapter) threads(request) (any, error) {
	body := dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: defaultThread, Name: "program"}}}
	if stop := a.engine.State().Stop; stop == nil || stop.Reason == api.AtEntry {
		return body, nil
	}
	_ = a.engine.Inspect(func(s *session.Session) error { // Another client may have resumed the program.
		stop, _ := s.Stack(0)
		if err := a.askDelve(s, "threads", nil, &body); err != nil {
			return err
		}
		body.Threads = arrangeThreads(body.Threads, stop.Stack)
		if stop.Process != nil {
			for i := range body.Threads {
				body.Threads[i].Name += fmt.Sprintf(" in process %d", stop.Process.PID)
			}
		}
		return nil
	})
	return body, nil
}

// arrangeThreads adapts Delve's list of goroutines to a stop. The stop's goroutine goes first, because
// an editor shows only the first few.
func arrangeThreads(threads []dap.Thread, stopped api.Stack) []dap.Thread {
	for i := range threads {
		// Delve's star marks the goroutine that stopped first, which may not be this stop's goroutine.
		threads[i].Name = strings.TrimPrefix(threads[i].Name, "* ")
	}
	i := slices.IndexFunc(threads, func(t dap.Thread) bool { return int64(t.Id) == stopped.Goroutine })
	switch {
	case i >= 0:
		return slices.Concat(threads[i:i+1], threads[:i], threads[i+1:])
	case len(stopped.Frames) > 0: // The goroutine is beyond the limit of Delve's list, or has ended.
		name := fmt.Sprintf("[Go %d] %s", stopped.Goroutine, frameName(stopped.Frames[0].Function))
		return slices.Insert(threads, 0, dap.Thread{Id: int(stopped.Goroutine), Name: name})
	}
	return threads
}

// stackTrace returns the session's stack for a goroutine, which has no frames of the agent.
func (a *adapter) stackTrace(arguments dap.StackTraceArguments) (any, error) {
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}}
	err := a.engine.Inspect(func(s *session.Session) error {
		if a.engine.State().Stop.Reason == api.AtEntry {
			// No goroutine has a stack yet, but Helix and LSP4IJ need a frame in which to take the console's commands.
			body.TotalFrames = 1
			if arguments.StartFrame == 0 {
				body.StackFrames = []dap.StackFrame{{Id: firstPastFrameID, Name: "before the first instruction", PresentationHint: "label"}}
			}
			return nil
		}
		stop, err := s.Stack(int64(arguments.ThreadId))
		if err != nil {
			return err
		}
		body.TotalFrames = len(stop.Frames)
		if sourceOf(stop) != nil {
			body.TotalFrames++
		}
		from := min(max(arguments.StartFrame, 0), body.TotalFrames)
		to := body.TotalFrames
		if arguments.Levels > 0 {
			to = from + min(arguments.Levels, to-from)
		}
		for i := from; i < to; i++ {
			body.StackFrames = append(body.StackFrames, a.frameAt(stop, i))
		}
		return nil
	})
	return body, err
}

// firstPastFrameID is the smallest id of a frame that has no variables, because its goroutine has moved on.
const firstPastFrameID = 1 << 30

// frameID returns an id for frame i of a stop.
func (a *adapter) frameID(stop *session.Stop, i int) int {
	if stop.Past {
		return firstPastFrameID + i
	}
	return a.frames.add(a.engine.State().Stop, api.Scope{Goroutine: stop.Goroutine, Frame: &i})
}

// stackFrame converts frame i of a stop to DAP's form. The innermost frame of a match gets the range of
// the matching expression.
func (a *adapter) stackFrame(stop *session.Stop, i, id int) dap.StackFrame {
	firstColumn := a.client.firstColumn()
	call := stop.Frames[i]
	frame := dap.StackFrame{
		Id:     id,
		Name:   frameName(call.Function),
		Source: a.client.source(call.File),
		Line:   a.client.line(call.Line),
		Column: firstColumn,
	}
	if i < stop.Focus { // These hints make an editor skip the frame, and open the user's code.
		frame.PresentationHint = "subtle"
		frame.Source.PresentationHint = "deemphasize"
	}
	if m := stop.Match; i == 0 && m != nil {
		frame.Column = firstColumn + utf16Offset(m, m.Line, m.Column)
		frame.EndLine = a.client.line(m.EndLine)
		frame.EndColumn = firstColumn + utf16Offset(m, m.EndLine, m.EndColumn)
	}
	return frame
}

// frameName shortens the name of a function, so that an editor has room for the file beside it.
// It drops the start of the import path, and the contents of type arguments.
func frameName(function string) string {
	first, last := strings.Index(function, "["), strings.LastIndex(function, "]")
	if 0 <= first && first < last {
		function = function[:first] + "[...]" + function[last+1:]
	}
	return render.ShortName(function)
}

// utf16Offset converts a column in a match's file, which counts bytes from 1, to what DAP counts: the
// UTF-16 code units before it on its line. If the compiled text is not at hand, it assumes ASCII.
func utf16Offset(m *api.Match, line, column int) int {
	src, _ := os.ReadFile(m.File)
	src = bytes.TrimPrefix(src, []byte("\uFEFF"))
	lines := bytes.SplitN(src, []byte("\n"), line+1)
	if m.Edited || line > len(lines) || column-1 > len(lines[line-1]) {
		return column - 1
	}
	before := lines[line-1][:column-1]
	return len(utf16.Encode(bytes.Runes(before)))
}

package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

func (a *adapter) threads(request) (any, error) {
	body := dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: anyThread, Name: "program"}}}
	if stop := a.engine.State().Stop; stop == nil || stop.Reason == api.AtEntry {
		return body, nil
	}
	_ = a.engine.Inspect(func(s *session.Session) error { // another client may have resumed it
		stop, _ := s.Stack(0)
		if err := a.ask(s, "threads", nil, &body); err != nil {
			return err
		}
		listed := false
		for i, thread := range body.Threads {
			// Delve's mark is on the goroutine that stopped first, which may not be this stop's.
			body.Threads[i].Name = strings.TrimPrefix(thread.Name, "* ")
			listed = listed || int64(thread.Id) == stop.Goroutine
		}
		if !listed && len(stop.Frames) > 0 { // it is beyond Delve's limit, or has ended
			body.Threads = append(body.Threads, dap.Thread{Id: int(stop.Goroutine), Name: fmt.Sprintf("[Go %d] %s", stop.Goroutine, stop.Frames[0].Function)})
		}
		// An editor shows only the first few.
		if i := slices.IndexFunc(body.Threads, func(t dap.Thread) bool { return int64(t.Id) == stop.Goroutine }); i > 0 {
			body.Threads = slices.Concat(body.Threads[i:i+1], body.Threads[:i], body.Threads[i+1:])
		}
		return nil
	})
	return body, nil
}

// pastFrames is the first id of the frames that a goroutine has left. Delve's are smaller.
const pastFrames = 1 << 30

func (a *adapter) stackTrace(arguments dap.StackTraceArguments) (any, error) {
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}}
	err := a.engine.Inspect(func(s *session.Session) error {
		if a.engine.State().Stop.Reason == api.AtEntry {
			return nil
		}
		stop, err := s.Stack(int64(arguments.ThreadId))
		if err != nil {
			return err
		}
		body.TotalFrames = len(stop.Frames)
		from, to := min(max(arguments.StartFrame, 0), len(stop.Frames)), len(stop.Frames)
		if arguments.Levels > 0 {
			to = from + min(arguments.Levels, to-from)
		}
		ids, err := a.frameIDs(s, stop, to)
		for i := from; i < to && err == nil; i++ {
			body.StackFrames = append(body.StackFrames, a.frame(stop, i, ids[i]))
		}
		return err
	})
	return body, err
}

// frameIDs returns Delve's ids for the first n frames of a stack.
func (a *adapter) frameIDs(s *session.Session, stop *session.Stop, n int) (ids []int, _ error) {
	var body dap.StackTraceResponseBody
	if n > 0 && !stop.Past {
		if err := a.ask(s, "stackTrace", dap.StackTraceArguments{ThreadId: int(stop.Goroutine), Levels: stop.Depths[n-1] + 1}, &body); err != nil {
			return nil, err
		}
	}
	for _, depth := range stop.Depths[:n] {
		if depth < len(body.StackFrames) {
			ids = append(ids, body.StackFrames[depth].Id)
		} else {
			ids = append(ids, pastFrames+depth)
		}
	}
	return ids, nil
}

func (a *adapter) frame(stop *session.Stop, i, id int) dap.StackFrame {
	from := stop.Frames[i]
	frame := dap.StackFrame{Id: id, Name: from.Function, Line: from.Line, Source: &dap.Source{Name: filepath.Base(from.File), Path: from.File}}
	if i < stop.Focus { // so that an editor opens the user's frame
		frame.PresentationHint, frame.Source.PresentationHint = "subtle", "deemphasize"
	}
	first := 0
	if a.client.ColumnsStartAt1 {
		first = 1
	}
	if frame.Column = first; i == 0 && stop.Match != nil {
		m := stop.Match
		frame.Column += units(m, m.Line, m.Column)
		frame.EndLine, frame.EndColumn = m.EndLine, first+units(m, m.EndLine, m.EndColumn)
	}
	return frame
}

// units returns how many UTF-16 code units, which DAP counts, stand before a column.
func units(m *api.Match, line, column int) int {
	src, _ := os.ReadFile(m.File)
	lines := bytes.SplitN(bytes.TrimPrefix(src, []byte("\uFEFF")), []byte("\n"), line+1)
	if m.Edited || line > len(lines) || column-1 > len(lines[line-1]) {
		return column - 1
	}
	return len(utf16.Encode(bytes.Runes(lines[line-1][:column-1])))
}

func (a *adapter) scopes(arguments dap.ScopesArguments) (any, error) {
	if arguments.FrameId >= pastFrames {
		return dap.ScopesResponseBody{Scopes: []dap.Scope{}}, nil
	}
	var body json.RawMessage
	err := a.engine.Inspect(func(s *session.Session) error { return a.ask(s, "scopes", arguments, &body) })
	return body, err
}

// command matches what Delve would take for a command of its own, which could resume the program.
var command = regexp.MustCompile(`^\s*(call|dlv)\s+\S`)

func (a *adapter) evaluate(arguments dap.EvaluateArguments) (any, error) {
	if text, ok := strings.CutPrefix(arguments.Expression, "/"); ok && arguments.Context == "repl" {
		return a.search(text)
	} else if command.MatchString(arguments.Expression) {
		return nil, errors.New("an expression cannot call the program's functions, or Delve's commands")
	}
	var body json.RawMessage
	err := a.engine.Inspect(func(s *session.Session) error {
		if arguments.FrameId == 0 || arguments.FrameId >= pastFrames { // Delve would choose a probe's
			stop, err := s.Inspectable(0)
			if err != nil {
				return err
			}
			ids, err := a.frameIDs(s, stop, stop.Focus+1)
			if err != nil {
				return err
			}
			arguments.FrameId = ids[stop.Focus]
		}
		preview := func(part string) (string, error) {
			var answer dap.EvaluateResponseBody
			err := a.ask(s, "evaluate", dap.EvaluateArguments{Expression: part, FrameId: arguments.FrameId}, &answer)
			return answer.Result, err
		}
		return s.Limit(func() error {
			if err := session.CheckCost(arguments.Expression, preview); err != nil {
				return err
			}
			return a.ask(s, "evaluate", arguments, &body)
		})
	})
	return body, err
}

// search serves "/TEXT" and "/" in the debug console, for editors with no extension.
func (a *adapter) search(text string) (_ any, err error) {
	if text == "" {
		_, err = a.engine.Next("")
	} else {
		_, err = a.engine.Find(api.Query{Text: text}, "")
	}
	return dap.EvaluateResponseBody{Result: "searching"}, err
}

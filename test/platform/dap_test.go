package platform

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"
)

// An editor talks to "rtsearch dap".
type editor struct {
	t       *testing.T
	input   io.Writer
	output  *bufio.Reader
	seq     int
	unread  []dap.Message   // the messages that no call of await has taken
	console strings.Builder // the text of all output events
}

type object = map[string]any

func (e *editor) send(command string, arguments object) {
	e.t.Helper()
	e.seq++
	request, err := json.Marshal(object{"type": "request", "seq": e.seq, "command": command, "arguments": arguments})
	must(e.t, err)
	must(e.t, dap.WriteBaseMessage(e.input, request))
}

// await returns the oldest unread message of type M, and waits for one if necessary.
func await[M dap.Message](e *editor) M {
	e.t.Helper()
	for i := 0; ; i++ {
		if i == len(e.unread) {
			e.unread = append(e.unread, e.receive())
		}
		if m, ok := e.unread[i].(M); ok {
			e.unread = append(e.unread[:i], e.unread[i+1:]...)
			return m
		}
	}
}

// receive returns the next message that is a part of the protocol's standard.
func (e *editor) receive() dap.Message {
	e.t.Helper()
	for {
		encoded, err := dap.ReadBaseMessage(e.output)
		if err != nil {
			e.t.Fatalf("%v, after the output\n%s", err, &e.console)
		}
		message, err := dap.DecodeProtocolMessage(encoded)
		switch m := message.(type) {
		case *dap.ErrorResponse:
			e.t.Fatalf("a request has failed: %s\n%s", encoded, &e.console)
		case *dap.OutputEvent:
			e.console.WriteString(m.Body.Output)
		}
		if err == nil {
			return message
		}
	}
}

// expectStop waits for a stop, checks its line, and returns its thread.
func (e *editor) expectStop(file string, line int) (thread int) {
	e.t.Helper()
	thread = await[*dap.StoppedEvent](e).Body.ThreadId
	e.send("stackTrace", object{"threadId": thread})
	top := await[*dap.StackTraceResponse](e).Body.StackFrames[0]
	if top.Source == nil || top.Source.Path != file || top.Line != line {
		e.t.Fatalf("the stop is at line %d of %+v, want %s:%d", top.Line, top.Source, file, line)
	}
	return thread
}

func TestAnEditorLaunchesAProgram(t *testing.T) {
	skipUnlessPausing(t)
	dir := exiter.dir(t)
	source := filepath.Join(dir, "main.go")
	adapter := startConversation(t, command(t, dir, "dap"))
	e := &editor{t: t, input: adapter.input, output: adapter.output}

	e.send("initialize", object{"adapterID": "rtsearch", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true})
	await[*dap.InitializeResponse](e)
	launch := object{"cwd": dir, "program": ".", "query": object{"text": "larch-42"}}
	if *prebuilt != "" {
		launch["mode"], launch["program"] = "exec", exiter.binary(t)
	}
	e.send("launch", launch)
	await[*dap.InitializedEvent](e)
	e.send("setBreakpoints", object{"source": object{"path": source}, "breakpoints": []object{{"line": 15}}})
	if set := await[*dap.SetBreakpointsResponse](e).Body.Breakpoints; len(set) != 1 || !set[0].Verified {
		t.Errorf("the breakpoints are %+v", set)
	}
	e.send("configurationDone", object{})

	e.send("continue", object{"threadId": e.expectStop(source, 10)})
	e.send("continue", object{"threadId": e.expectStop(source, 15)})
	if code := await[*dap.ExitedEvent](e).Body.ExitCode; code != 7 {
		t.Errorf("the program exited with %d, want 7", code)
	}
	await[*dap.TerminatedEvent](e)
	e.send("disconnect", object{})
	await[*dap.DisconnectResponse](e)
	for _, want := range []string{"no newline after larch-42", "giving up"} {
		if !strings.Contains(e.console.String(), want) {
			t.Errorf("the console lacks %q:\n%s", want, &e.console)
		}
	}
	must(t, adapter.end())
}

package daemon_test

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestSeveralPackagesAreOneSearch(t *testing.T) {
	testenv.SkipIfShort(t)
	config := fromSource("suite/...")
	config.Options.Test = true
	d := listen(t, config)
	c, notifications := dialRecording(t, d)
	wantStop := func(state *api.State, want string) {
		t.Helper()
		if state.Stop == nil {
			t.Fatalf("the state is %+v, want a stop at %s", state, want)
		}
		at := state.Stop.Frames[0]
		got := fmt.Sprintf("%d %s: %s:%d", state.Program.Position, path.Base(state.Program.Tested), filepath.Base(at.File), at.Line)
		if got != want {
			t.Fatalf("the stop is at %s, want %s", got, want)
		}
	}

	wantStop(c.do(api.MethodFind, find("tag-")), "1 a: label.go:6")
	c.do(api.MethodMute, nil)
	c.do(api.MethodMute, api.Line{File: absolute(t, "testdata/suite/a/a_test.go"), Line: 12})
	wantStop(c.do(api.MethodNext, nil), "2 b: b_test.go:12")

	// A restart begins with the first package, and keeps the mutes. A line of a later package can be muted too.
	c.do(api.MethodRestart, api.StartParams{Paused: true})
	c.do(api.MethodMute, api.Line{File: absolute(t, "testdata/suite/b/b_test.go"), Line: 12})

	// A breakpoint waits for the package that has its file.
	e := dialEditor(t, d)
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	e.mustRequest(t, "setBreakpoints", dap.SetBreakpointsArguments{
		Source:      dap.Source{Path: absolute(t, "testdata/suite/b/b_test.go")},
		Breakpoints: []dap.SourceBreakpoint{{Line: 11}},
	})
	wantStop(c.do(api.MethodNext, nil), "2 b: b_test.go:11")
	if notifications.has(api.NotifyExit) || e.lastEvent("terminated") != nil {
		t.Error("a client has heard of an end before the last package's")
	}

	if exit := c.do(api.MethodNext, nil).Exit; exit == nil || *exit != (api.Exit{}) {
		t.Errorf("the exit is %+v", exit)
	}
	d.Close()
	<-e.closed
	var exited dap.ExitedEventBody
	if err := json.Unmarshal(e.lastEvent("exited"), &exited); err != nil {
		t.Errorf("the editor has not heard of the end: %v", err)
	}
}

func TestBackReturnsToAMatchOfAnEarlierPackage(t *testing.T) {
	testenv.SkipIfShort(t)
	config := fromSource("suite/...")
	config.Options.Test, config.Linger = true, true
	c := dial(t, listen(t, config))
	params := find("tag-a")
	params.At = api.Line{File: absolute(t, "testdata/suite/a/a_test.go"), Line: 12}
	c.do(api.MethodFind, params)
	c.do(api.MethodContinue, nil)
	c.await(func(s *api.State) bool { return s.Status == api.Ended })

	state := c.do(api.MethodBack, api.BackParams{Answer: 1})
	if state.Stop == nil || state.Stop.Match == nil || state.Program.Position != 1 {
		t.Errorf("the state is %+v, want a match in the first package", state)
	}
}

func TestSearchThatNobodyWaitsForGoesOnAfterATrace(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "busy", "0")))
	c.do(api.MethodStart, nil)
	c.do(api.MethodFind, findAsync("never made"))
	file := filepath.Join(t.TempDir(), "absent")
	state := c.do(api.MethodTrace, api.TraceParams{Query: api.Query{Text: "not made either"}, File: file})
	if state.Trace == nil || state.Searching {
		t.Fatalf("during the trace, the state is %+v", state)
	}
	state = c.do(api.MethodEndTrace, api.EndTraceParams{File: file})
	if state.Trace != nil || !state.Searching || state.Query.Text != "never made" {
		t.Errorf("after the trace, the state is %+v", state)
	}

	// A program that cannot open the file says so at its first match, and runs on.
	c.do(api.MethodTrace, api.TraceParams{Query: api.Query{Text: "tick"}, File: file})
	c.await(func(state *api.State) bool { return state.Trace == nil })
	if state := c.do(api.MethodStatus, nil); state.Status != api.Running || !strings.Contains(state.Error, "cannot open "+file) {
		t.Errorf("after a trace with no file, the state is %+v", state)
	}
}

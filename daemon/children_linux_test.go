package daemon_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/testprog"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// startWorkers starts testdata/workers, and holds it before its first instruction.
func startWorkers(t *testing.T, args ...string) testClient {
	t.Helper()
	config := prebuilt(t, "workers", args...)
	config.Linger = true
	c := dial(t, listen(t, config))
	c.do(api.MethodStart, api.StartParams{Paused: true})
	return c
}

// wantChildStop checks that the program has paused on a line, in a process other than the first.
func wantChildStop(t *testing.T, state *api.State, want api.Line) {
	t.Helper()
	stop := state.Stop
	if stop == nil || stop.Process == nil || stop.Process.PID == state.Program.PID {
		t.Fatalf("the stop is %+v, and the program is %+v; want a stop in a child", stop, state.Program)
	}
	if got := (api.Line{File: stop.Frames[0].File, Line: stop.Frames[0].Line}); got != want {
		t.Fatalf("the child has paused at %v, want %v", got, want)
	}
}

func TestDescendantsAreSearchedFromTheirFirstInitialiser(t *testing.T) {
	wrapper := testprog.Build(t, "testdata", "exec").Path
	workers := testprog.Build(t, "testdata", "workers").Path
	for name, args := range map[string][]string{
		"a child with no environment": {"run-without-environment", "self", "say", "x"},
		"a grandchild of a shell":     {"run", "sh", "-c", `env -i "$SELF" run self say x; :`},
		"a child after its exec":      {"run", wrapper, workers, "say", "x"},
		"an orphan":                   {"run", "sh", "-c", `setsid -f "$SELF" say x | cat`},
	} {
		t.Run(name, func(t *testing.T) {
			c := startWorkers(t, args...)
			state := c.do(api.MethodFind, find("the role is say"))
			wantChildStop(t, state, lineWith(t, "workers/main.go", "var role"))
			if command := state.Stop.Process.Command; !slices.Equal(command[1:], []string{"say", "x"}) {
				t.Errorf("the command is %q", command)
			}
		})
	}
}

func TestChildCanBeInspectedAndSteppedToItsEnd(t *testing.T) {
	// The second child keeps the program from ending as soon as the first child has.
	c := startWorkers(t, "run", "sh", "-c", `"$SELF" exit plum; code=$?; "$SELF" none; exit $code`)
	exit := lineWith(t, "workers/main.go", "os.Exit(code)")
	before := lineWith(t, "workers/main.go", "code := 7")
	wantChildStop(t, c.do(api.MethodFind, api.FindParams{Query: api.Query{At: before}}), before)
	var value api.Variable
	if err := c.Call(t.Context(), api.MethodEval, api.EvalParams{Expr: "args[0]"}, &value); err != nil || value.Value != `"plum"` {
		t.Errorf("args[0] is %+v, %v", value, err)
	}
	over := api.StepParams{Direction: api.Over}
	wantChildStop(t, c.do(api.MethodStep, over), exit)
	if stop := c.do(api.MethodStep, over).Stop; stop == nil || stop.Process != nil {
		t.Fatalf("after the child's end the stop is %+v, want a pause in the first process", stop)
	}
	if exit := c.do(api.MethodFind, find("absent")).Exit; exit == nil || exit.Code != 7 {
		t.Errorf("the exit is %+v, want the code that the child has given its parent", exit)
	}
}

func TestErrorInAChildHasItsBirth(t *testing.T) {
	state := startWorkers(t, "run", "self", "fail", "plum").do(api.MethodFind, find("open plum: no such file"))
	want := lineWith(t, "workers/main.go", "os.Open")
	if stop := state.Stop; stop == nil || stop.Process == nil || stop.Birth == nil || stop.Birth.Line != want.Line {
		t.Errorf("the stop is %+v, want one in the child with a birth at %v", stop, want)
	}
}

func TestBackSaysThatAChildKeepsNoRecord(t *testing.T) {
	c := startWorkers(t, "run-without-environment", "self", "fail", "plum")
	c.do(api.MethodFind, find("open plum: no such file"))
	c.wantError(api.MethodBack, nil, api.CodeState, "keeps no record")
}

func TestChildrenShareFilterAndMutes(t *testing.T) {
	const text = "the role is exit"
	t.Run("new", func(t *testing.T) {
		c := startWorkers(t, "run", "sh", "-c", `"$SELF" exit; "$SELF" exit`)
		first := c.do(api.MethodFind, api.FindParams{Query: api.Query{Text: text}, NextParams: api.NextParams{Filter: api.New}})
		wantChildStop(t, first, lineWith(t, "workers/main.go", "var role"))
		if state := c.do(api.MethodNext, nil); state.Exit == nil {
			t.Errorf("the second child stops on the same line: %+v", state.Stop)
		}
	})
	t.Run("mute", func(t *testing.T) {
		c := startWorkers(t, "run", "sh", "-c", `"$SELF" exit; "$SELF" exit`)
		c.do(api.MethodFind, find(text))
		c.do(api.MethodMute, nil)
		if state := c.do(api.MethodNext, nil); state.Exit == nil {
			t.Errorf("a child stops on the muted line: %+v", state.Stop)
		}
	})
}

func TestLineMayBeInABinaryThatHasYetToStart(t *testing.T) {
	c := startWorkers(t, "run", testprog.Build(t, "testdata", "exec").Path, "/bin/sh", "-c", ":")
	comment := lineWith(t, "workers/main.go", "// The program")
	c.wantError(api.MethodFind, api.FindParams{Query: api.Query{Text: "sh", At: comment}}, api.CodeInvalidParams, "no site")
	line := lineWith(t, "exec/main.go", "syscall.Exec")
	wantChildStop(t, c.do(api.MethodFind, api.FindParams{Query: api.Query{Text: "/bin/sh", At: line}}), line)
}

func TestUnsearchedChildrenAreNamedAndNotTraced(t *testing.T) {
	otherVersion := filepath.Join(t.TempDir(), "other")
	binary, err := os.ReadFile(testprog.Build(t, "testdata", "workers").Path)
	if err != nil {
		t.Fatal(err)
	}
	table := fmt.Sprintf("rtsearch.sites/%d:", site.FormatVersion)
	older := fmt.Sprintf("rtsearch.sites/%d:", site.FormatVersion-1)
	if err := os.WriteFile(otherVersion, bytes.ReplaceAll(binary, []byte(table), []byte(older)), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		args         []string
		name, reason string
	}{
		{[]string{"run-often", "grep", "-q", `^TracerPid:.0$`, "/proc/self/status"}, "grep", "no probes"},
		{[]string{"run", otherVersion, "none"}, "other", "an older rtsearch"},
	} {
		t.Run(test.name, func(t *testing.T) {
			state := startWorkers(t, test.args...).do(api.MethodFind, find("absent"))
			if state.Exit == nil || state.Exit.Code != 0 {
				t.Errorf("the exit is %+v", state.Exit)
			}
			got := state.Program.Unsearched
			if len(got) != 1 || filepath.Base(got[0].Path) != test.name || !strings.Contains(got[0].Reason, test.reason) {
				t.Errorf("the unsearched children are %+v", got)
			}
		})
	}
}

func TestEditorStopsAtABreakpointInAChild(t *testing.T) {
	config := prebuilt(t, "workers", "run", "self", "exit", "plum")
	d := listen(t, config)
	c := dial(t, d)
	c.do(api.MethodStart, api.StartParams{Paused: true})
	e := dialEditor(t, d)
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	line := lineWith(t, "workers/main.go", "os.Exit(code)")
	e.mustRequest(t, "setBreakpoints", dap.SetBreakpointsArguments{
		Source:      dap.Source{Path: line.File},
		Breakpoints: []dap.SourceBreakpoint{{Line: line.Line}},
	})
	state := c.do(api.MethodFind, find("absent"))
	wantChildStop(t, state, line)

	inChild := fmt.Sprint(" in process ", state.Stop.Process.PID)
	if threads := e.mustRequest(t, "threads", nil); !strings.Contains(string(threads.Body), inChild) {
		t.Errorf("the threads are %s", threads.Body)
	}
	value := e.mustRequest(t, "evaluate", dap.EvaluateArguments{Expression: "args[0]"})
	if !strings.Contains(string(value.Body), "plum") {
		t.Errorf("args[0] is %+v", value)
	}
	var stopped dap.StoppedEventBody
	err := json.Unmarshal(e.lastEvent("stopped"), &stopped)
	if err != nil || !strings.HasSuffix(stopped.Description, inChild) || !slices.Equal(stopped.HitBreakpointIds, []int{1}) {
		t.Errorf("the editor is told %+v, %v", stopped, err)
	}
}

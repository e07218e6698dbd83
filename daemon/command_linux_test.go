// The tests in this file run a shell as the daemon's command, as 'rtsearch exec' does.

package daemon_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/testprog"
)

// shellCommand configures a daemon that runs a script, in which $1, $2 and so on are the named programs of testdata.
func shellCommand(t *testing.T, script string, programs ...string) daemon.Config {
	t.Helper()
	command := []string{"sh", "-c", "exec >/dev/null 2>&1; " + script, "sh"}
	for _, name := range programs {
		command = append(command, testprog.Build(t, "testdata", name).Path)
	}
	config := fromSource("")
	config.Packages, config.Command = nil, command
	config.Options.Dir = t.TempDir() // The end of a command looks through this folder for binaries.
	return config
}

func TestCommandIsNamedAfterItsProgram(t *testing.T) {
	probed := testprog.Build(t, "testdata", "workers").Path
	for command, want := range map[string]string{
		"make run":                       "testdata",
		"/bin/sh -c true":                "testdata",
		"go test ./...":                  "testdata",
		"go run -tags dev ./workers say": "workers",
		"go -C again run .":              "again",
		"./serve.sh":                     "serve.sh",
		probed:                           filepath.Base(probed),
	} {
		t.Run(want, func(t *testing.T) {
			config := fromSource("")
			config.Packages, config.Command = nil, strings.Fields(command)
			if got := listen(t, config).Endpoint.Name; !regexp.MustCompile(`^` + want + `(-\d+)?$`).MatchString(got) {
				t.Errorf("%q is named %q, want %q", command, got, want)
			}
		})
	}
}

func TestProcessWithNoRecordIsCountedOnce(t *testing.T) {
	config := shellCommand(t, `sleep 1000 | $1 work`, "workers")
	config.NoRecord = true
	c := dial(t, listen(t, config))
	c.do(api.MethodStart, api.StartParams{})
	c.await(func(s *api.State) bool { return s.Program != nil && s.Program.Probed > 0 })
	if program := c.do(api.MethodPause, nil).Program; program.Probed != 1 {
		t.Errorf("one process counts as %d", program.Probed)
	}
}

func TestCommandNamesAProbedProcessThatItLeavesRunning(t *testing.T) {
	// The worker prints a line when it has started, and then waits for its input.
	config := shellCommand(t, `mkfifo input; ($1 work <>input &) | head -n 1`, "workers")
	config.Dir = config.Options.Dir
	state := dial(t, listen(t, config)).do(api.MethodFind, find("absent"))
	pid := state.Program.Latest.PID
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Errorf("the worker has not been left running: %v", err)
	}
	if builds := state.Exit.Builds; builds == nil || !strings.Contains(strings.Join(builds.Warnings, "\n"), fmt.Sprint("attach ", pid)) {
		t.Errorf("the exit has the builds %+v, want a warning that names process %d", builds, pid)
	}
}

func TestSearchCoversEachProcessOfACommand(t *testing.T) {
	c := dial(t, listen(t, shellCommand(t, `$1 say pear; $1 say plum & $1 say plum; wait; exec $1 exit`, "workers")))
	params := find("PLUM")
	params.Filter = api.Origin
	first := c.do(api.MethodFind, params)
	second := c.do(api.MethodNext, nil)
	if first.Stop == nil || second.Stop == nil || first.Stop.Process.PID == second.Stop.Process.PID {
		t.Fatalf("the stops are %+v and %+v, want one in each process", first.Stop, second.Stop)
	}
	// The shell has now replaced itself with a probed binary, whose exit code is the command's.
	last := c.do(api.MethodFind, find("the role is exit"))
	if last.Stop == nil || last.Stop.Process.PID != last.Program.PID || last.Program.Probed != 4 {
		t.Fatalf("the stop is %+v in the program %+v, want one in its own process, which is the fourth", last.Stop, last.Program)
	}
	if ended := c.do(api.MethodFind, find("absent")); ended.Exit == nil || *ended.Exit != (api.Exit{Code: 7}) {
		t.Errorf("the exit is %+v", ended.Exit)
	}
}

func TestCommandWithNoProbedProcessRefusesInWords(t *testing.T) {
	c := dial(t, listen(t, shellCommand(t, `exec sleep 1000`)))
	c.do(api.MethodStart, api.StartParams{Paused: true})
	c.wantError(api.MethodLocals, nil, api.CodeState, "no probed process")
	c.wantError(api.MethodStep, api.StepParams{Direction: api.Over}, api.CodeState, "no probed process")
	c.do(api.MethodFind, findAsync("plum"))
	c.wantError(api.MethodPause, nil, api.CodeState, "no probed process")
	c.wantError(api.MethodMute, api.Line{File: absolute(t, "testdata/again/main.go"), Line: 15}, api.CodeState, "no probed process")
	if state := c.do(api.MethodStatus, nil); !state.Searching {
		t.Errorf("the refusals have ended the search: %+v", state)
	}
	exit := c.do(api.MethodStop, nil).Exit
	if !exit.Stopped || exit.Builds == nil || strings.Join(exit.Builds.Warnings, "\n") != api.NoProbedProcess {
		t.Errorf("the exit is %+v, with the builds %+v", exit, exit.Builds)
	}
}

func TestProcessOfACommandPausesAtItsPanic(t *testing.T) {
	c := dial(t, listen(t, shellCommand(t, `$1; $1 say plum`, "workers")))
	c.do(api.MethodAttend, api.AttendParams{On: true})
	if stop := c.do(api.MethodFind, find("PLUM")).Stop; stop == nil || stop.Reason != api.AtPanic || !strings.Contains(stop.Message, "out of range") {
		t.Fatalf("the stop is %+v, want the panic", stop)
	}
	if stop := c.do(api.MethodNext, nil).Stop; stop == nil || stop.Match == nil {
		t.Errorf("the stop is %+v, want a match in the next process", stop)
	}
}

func TestSearchGoesOnIfAProcessEndsDuringItsStep(t *testing.T) {
	c := dial(t, listen(t, shellCommand(t, `$1 say plum; $1 say plum`, "workers")))
	state := c.do(api.MethodFind, find("PLUM"))
	first := state.Stop.Process.PID
	for state.Stop != nil {
		state = c.do(api.MethodStep, api.StepParams{Direction: api.Over})
	}
	if !state.Searching || !strings.Contains(state.Notice, "has ended") {
		t.Fatalf("the last step ends in %+v", state)
	}
	c.await(func(s *api.State) bool { return s.Stop != nil && s.Stop.Match != nil && s.Stop.Process.PID != first })
}

func TestLeavingEditorKeepsAnotherEditorsPause(t *testing.T) {
	d := listen(t, shellCommand(t, `$1 say plum; $2 plum`, "workers", "again"))
	c := dial(t, d)
	c.do(api.MethodStart, api.StartParams{Paused: true})
	// Each function is in only one of the binaries, so the debugger gives both breakpoints the same id.
	var editors []*editor
	for _, function := range []string{"main.serve", "main.read"} {
		e := dialEditor(t, d)
		if err := e.attach(t.Context()); err != nil {
			t.Fatal(err)
		}
		e.mustRequest(t, "setFunctionBreakpoints", map[string]any{"breakpoints": []any{map[string]any{"name": function}}})
		editors = append(editors, e)
	}
	c.do(api.MethodContinue, nil)
	c.await(func(s *api.State) bool { return s.Stop != nil && s.Stop.Reason == api.AtBreakpoint })
	editors[0].mustRequest(t, "disconnect", nil)
	if state := c.do(api.MethodStatus, nil); state.Status != api.Paused {
		t.Fatalf("the program is %s after the editor of another breakpoint has left", state.Status)
	}
	editors[1].mustRequest(t, "disconnect", nil)
	<-d.Done()
}

func TestEditorsKeepTheirOwnBreakpoints(t *testing.T) {
	d := listen(t, prebuilt(t, "again", "plum"))
	c := dial(t, d)
	c.do(api.MethodStart, api.StartParams{Paused: true})
	source := map[string]any{"path": absolute(t, "testdata/again/main.go")}
	for _, line := range []int{15, 16} {
		e := dialEditor(t, d)
		if err := e.attach(t.Context()); err != nil {
			t.Fatal(err)
		}
		e.mustRequest(t, "setBreakpoints", map[string]any{"source": source, "breakpoints": []any{map[string]any{"line": line}}})
	}
	for _, line := range []int{15, 16} {
		c.do(api.MethodContinue, nil)
		c.await(func(s *api.State) bool {
			return s.Stop != nil && s.Stop.Reason == api.AtBreakpoint && s.Stop.Frames[0].Line == line
		})
	}
}

func TestRepeatsAreCountedAcrossAnExec(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "again", "plum")))
	params := find("plum")
	params.At = api.Line{File: absolute(t, "testdata/again/main.go"), Line: 21}
	params.Filter = api.Distinct
	c.do(api.MethodFind, params)
	if exit := c.do(api.MethodNext, nil).Exit; exit == nil || exit.Repeats != 999 {
		t.Errorf("the exit is %+v, want 999 repeats", exit)
	}
}

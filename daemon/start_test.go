package daemon_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var long = flag.Bool("long", false, "also run the tests that build a program many times")

func TestFailedRebuildLeavesTheOldProgram(t *testing.T) {
	testenv.SkipIfShort(t)
	config := fromSource("step", "plum")
	config.Options.Dir = t.TempDir()
	if err := os.CopyFS(config.Options.Dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	c, notifications := dialRecording(t, listen(t, config))
	before := c.do(api.MethodFind, find("plum"))
	if !notifications.has(api.NotifyProgress) || notifications.states()[1].Status != api.Building {
		t.Errorf("the build was not reported; the states are %+v", notifications.states())
	}

	badFile := filepath.Join(config.Options.Dir, "step/bad.go")
	if err := os.WriteFile(badFile, []byte("package main\n\nvar _ = missing\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	failure := c.wantError(api.MethodRestart, nil, api.CodeFailed, "undefined: missing")
	if failure.Cause() != api.CauseCompile || !strings.HasSuffix(failure.Data.Detail, "bad.go:3:9: undefined: missing") {
		t.Errorf("the error's data is %+v", failure.Data)
	}
	after := c.do(api.MethodStatus, nil)
	if after.Error == "" || !reflect.DeepEqual(after.Stop, before.Stop) {
		t.Errorf("after a failed build, the state is %+v", after)
	}
	if _, err := c.Where(t.Context(), "plum"); before.Program.Record != "" && err != nil {
		t.Errorf("after a failed build, the old record does not answer: %v", err)
	}
	next := c.do(api.MethodNext, nil)
	if next.Program.PID != before.Program.PID || next.Matches != 2 {
		t.Errorf("the old program does not go on: %+v", next)
	}
}

// These builds fail before anything is compiled, so the test is quick.
func TestCauseOfAFailedBuildReachesBothProtocols(t *testing.T) {
	for _, test := range []struct {
		pattern string
		scope   []string
		want    api.ErrorData
	}{
		{"absent", nil, api.ErrorData{Cause: api.CauseNoPackage}},
		{"./kinds/lib", nil, api.ErrorData{Cause: api.CauseNoMain, Detail: "./kinds/lib"}},
		{"./step", []string{"absent"}, api.ErrorData{Cause: api.CauseScope, Detail: "absent matches no package of this program"}},
	} {
		t.Run(test.pattern, func(t *testing.T) {
			config := fromSource("")
			config.Packages = []string{test.pattern}
			config.Options.Scope = test.scope
			config.Linger = true
			d := listen(t, config)

			failure := dial(t, d).wantError(api.MethodStart, nil, api.CodeFailed, "")
			if failure.Data == nil || *failure.Data != test.want {
				t.Errorf("the data of %q is %+v, want %+v", failure.Message, failure.Data, test.want)
			}

			response := dialEditor(t, d).mustRequest(t, "attach", nil)
			var body dap.ErrorResponseBody
			if err := json.Unmarshal(response.Body, &body); err != nil {
				t.Fatal(err)
			}
			if got := body.Error; got.Id != int(test.want.Cause) || got.Variables["detail"] != test.want.Detail {
				t.Errorf("the DAP error is %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestStopDuringARestartEndsCleanly(t *testing.T) {
	t.Run("prebuilt", func(t *testing.T) {
		raceStopWithRestart(t, prebuilt(t, "busy", "0"))
	})
	t.Run("from source", func(t *testing.T) {
		if !*long {
			t.Skip("the test builds its program up to twenty times; give -long to run it")
		}
		raceStopWithRestart(t, fromSource("busy", "0"))
	})
}

// raceStopWithRestart stops a program while another client restarts it, and checks that the daemon ends cleanly.
// Each repetition is another chance for a different order.
func raceStopWithRestart(t *testing.T, config daemon.Config) {
	t.Helper()
	for range 10 {
		d := listen(t, config)
		c := dial(t, d)
		other := dial(t, d)
		c.do(api.MethodStart, nil)
		var restarting sync.WaitGroup
		restarting.Go(func() { _, _ = other.Do(t.Context(), api.MethodRestart, nil) })
		state := c.do(api.MethodStop, nil)
		restarting.Wait()
		registered, _ := client.List("testdata")
		if state.Status != api.Ended || state.Error != "" || len(registered) > 0 {
			t.Fatalf("the state is %+v, and the daemons are %v", state, registered)
		}
		d.Close()
	}
}

func TestStopDuringARebuildEndsCleanly(t *testing.T) {
	testenv.SkipIfShort(t)
	d := listen(t, fromSource("busy", "0"))
	c := dial(t, d)
	c.do(api.MethodStart, nil)
	// DAP answers at once, while the build is still under way.
	dialEditor(t, d).mustRequest(t, "rtsearch/restart", nil)
	state := c.do(api.MethodStop, nil)
	if state.Status != api.Ended || state.Error != "" || !state.Exit.Stopped {
		t.Errorf("the state is %+v", state)
	}
}

func TestDaemonEndsWithItsOwner(t *testing.T) {
	d := listen(t, prebuilt(t, "busy", "0"))
	owner := dial(t, d)
	guest := dial(t, d)
	observer := dial(t, d)
	owner.do(api.MethodOwn, nil)
	guest.do(api.MethodStart, nil)

	guest.Close()
	state := observer.do(api.MethodPause, nil)
	if state.Status != api.Paused {
		t.Fatalf("after a guest has left, the state is %+v", state)
	}

	owner.Close()
	<-observer.Done()
	if exit := observer.State().Exit; exit == nil || !exit.Stopped {
		t.Errorf("after the owner has left, the state is %+v", observer.State())
	}
}

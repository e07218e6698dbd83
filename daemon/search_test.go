package daemon_test

import (
	"context"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestCollidingMatchesAreEachReportedOnce(t *testing.T) {
	config := prebuilt(t, "busy", "500")
	t.Setenv("GOMAXPROCS", "8")
	c := dial(t, listen(t, config))
	var counts [busyGoroutines]int
	state := c.do(api.MethodFind, find("tick"))
	for state.Stop != nil {
		g, n := parseTick(t, state.Stop)
		if n != counts[g] {
			t.Fatalf("after %d matches of goroutine %d comes its number %d", counts[g], g, n)
		}
		counts[g]++
		state = c.do(api.MethodNext, nil)
	}
	if state.Matches != 4000 || slices.Min(counts[:]) != 500 || *state.Exit != (api.Exit{}) {
		t.Errorf("%d matches, by goroutine %v, and then %+v", state.Matches, counts, state.Exit)
	}
}

func TestSearchStartsResumesOrLeavesRunning(t *testing.T) {
	config := prebuilt(t, "busy", "0")
	config.Linger = true
	d := listen(t, config)
	c, notifications := dialRecording(t, d)
	c.wantError(api.MethodNext, nil, api.CodeState, "no text")
	c.wantError(api.MethodContinue, nil, api.CodeState, "not running")

	first := c.do(api.MethodFind, find("tick"))
	lateClient := dial(t, d)
	if !reflect.DeepEqual(lateClient.State(), first) {
		t.Errorf("a late client has the state %+v, want %+v", lateClient.State(), first)
	}

	// Each of these operations stops the program for a moment, which no state may show.
	running := c.do(api.MethodFind, findAsync("absent"))
	c.do(api.MethodFind, findAsync("missing"))
	c.do(api.MethodClear, nil)
	c.do(api.MethodAttend, api.AttendParams{On: true})
	c.wantError(api.MethodEval, api.EvalParams{Expr: "1"}, api.CodeState, "running")
	c.do(api.MethodFind, findAsync("absent"))
	for _, state := range notifications.states()[running.Seq:] {
		if state.Status != api.Running {
			t.Errorf("state %d is %s", state.Seq, state.Status)
		}
	}
	last := c.do(api.MethodFind, find("tick 5"))
	if !strings.HasPrefix(last.Stop.Match.Value, "tick 5") || last.Program.PID != first.Program.PID {
		t.Errorf("the state is %+v, want a match in the same process", last)
	}

	// If something else kills the paused program, the next search starts a new one.
	program, err := os.FindProcess(last.Program.PID)
	if err != nil {
		t.Fatal(err)
	}
	if err := program.Kill(); err != nil {
		t.Fatal(err)
	}
	c.await(func(s *api.State) bool { return s.Status == api.Ended })
	if exit := c.State().Exit; exit == nil || *exit != (api.Exit{Code: 128 + 9}) {
		t.Errorf("the exit is %+v, want the code of SIGKILL", exit)
	}
	again := c.do(api.MethodNext, nil)
	if again.Stop == nil || again.Program.PID == first.Program.PID {
		t.Errorf("the state is %+v, want a match in a new process", again)
	}
	for _, method := range []string{api.NotifyMatch, api.NotifyExit} {
		if !notifications.has(method) {
			t.Errorf("there was no %s notification", method)
		}
	}
}

func TestWaitingEndsWhenAnotherClientTakesOver(t *testing.T) {
	d := listen(t, prebuilt(t, "busy", "0"))
	waiter := dial(t, d)
	other := dial(t, d)
	other.do(api.MethodStart, nil)
	for method, params := range map[string]any{
		api.MethodClear:    nil,
		api.MethodContinue: nil,
		api.MethodPause:    nil,
		api.MethodFind:     findAsync("other"),
	} {
		answer := make(chan *api.State)
		go func() {
			state, _ := waiter.Do(t.Context(), api.MethodFind, find("absent"))
			answer <- state
		}()
		other.await(func(s *api.State) bool { return s.Searching && s.Query.Text == "absent" })
		want := other.do(method, params)
		got := <-answer
		if !reflect.DeepEqual(got, want) {
			t.Errorf("after %s, the search ends with %+v, want %+v", method, got, want)
		}
	}
}

func TestSearchLastsWhileAnyoneWaits(t *testing.T) {
	d := listen(t, prebuilt(t, "busy", "0"))
	observer := dial(t, d)
	observer.do(api.MethodStart, nil)
	waiters := []testClient{dial(t, d), dial(t, d)}
	// With this context, Do sends the request and returns. For the daemon, the client is still waiting.
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, waiter := range waiters {
		_, _ = waiter.Do(cancelled, api.MethodFind, find("absent"))
		waiter.do(api.MethodStatus, nil) // Requests take effect in order, so the search has begun.
	}
	for i, waiter := range waiters {
		waiter.Close()
		state := observer.do(api.MethodStatus, nil)
		if state.Searching != (i == 0) || state.Status != api.Running {
			t.Errorf("when %d of 2 have left, the state is %+v", i+1, state)
		}
	}
}

func TestSearchForBytesThatAreNotUTF8(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "step", "a\xffb\xfe")))
	var params api.FindParams
	params.SetText("\xffb")
	m := c.do(api.MethodFind, params).Stop.Match
	if m.Exact() != "a\xffb\xfe" || m.Start != 1 || m.End != 3 {
		t.Errorf("the match is %+v", m)
	}
}

package daemon_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestCollidingMatchesAreEachReportedOnce(t *testing.T) {
	t.Setenv("GOMAXPROCS", "8")
	u := dial(t, listen(t, program("busy", "500")), client.Dialer{})
	var counts [8]int
	state := u.do(api.MethodFind, find("tick"))
	for ; state.Stop != nil; state = u.do(api.MethodNext, nil) {
		g, n := tick(t, state.Stop)
		if n != counts[g] {
			t.Fatalf("after %d matches of goroutine %d comes its number %d", counts[g], g, n)
		}
		counts[g]++
	}
	if state.Matches != 4000 || slices.Min(counts[:]) != 500 || *state.Exit != (api.Exit{}) {
		t.Errorf("%d matches, by goroutine %v, and then %+v", state.Matches, counts, state.Exit)
	}
}

// A journal records notifications.
type journal struct {
	mu      sync.Mutex
	methods []string
	states  []api.State
}

func (j *journal) notify(method string, params json.RawMessage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var state api.State
	if j.methods = append(j.methods, method); method == api.NotifyState && json.Unmarshal(params, &state) == nil {
		j.states = append(j.states, state)
	}
}

func TestSearchStartsResumesOrLeavesRunning(t *testing.T) {
	config := program("busy", "0")
	config.Linger = true
	d, seen := listen(t, config), new(journal)
	u := dial(t, d, client.Dialer{Notify: seen.notify})
	u.refused(api.MethodNext, nil, api.CodeState, "no text")
	u.refused(api.MethodContinue, nil, api.CodeState, "not running")

	first := u.do(api.MethodFind, find("tick"))
	if late := dial(t, d, client.Dialer{}).State(); !reflect.DeepEqual(late, first) {
		t.Errorf("a late client has the state %+v, want %+v", late, first)
	}

	// None of this shows as a stop.
	running := u.do(api.MethodFind, watch("absent"))
	u.do(api.MethodFind, watch("missing"))
	u.do(api.MethodClear, nil)
	u.do(api.MethodAttend, api.AttendParams{On: true})
	u.refused(api.MethodEval, api.EvalParams{Expr: "1"}, api.CodeState, "running")
	u.do(api.MethodFind, watch("absent"))
	for _, state := range seen.states[running.Seq:] {
		if state.Status != api.Running {
			t.Errorf("state %d is %s", state.Seq, state.Status)
		}
	}
	last := u.do(api.MethodFind, find("tick 5"))
	if last.Stop.Match.Value[:6] != "tick 5" || last.Program.PID != first.Program.PID {
		t.Errorf("the state is %+v, want a match in the same process", last)
	}

	// Another kills the paused program, and the next search starts a new one.
	if p, err := os.FindProcess(last.Program.PID); err != nil || p.Kill() != nil {
		t.Fatal("cannot kill the program")
	}
	if _, err := u.Await(t.Context(), func(s *api.State) bool { return s.Status == api.Ended }); err != nil {
		t.Fatal(err)
	}
	again := u.do(api.MethodNext, nil)
	if again.Stop == nil || again.Program.PID == first.Program.PID {
		t.Errorf("the state is %+v, want a match in a new process", again)
	}
	if i := slices.IndexFunc(seen.states, func(s api.State) bool { return s.Exit != nil }); i < 0 || *seen.states[i].Exit != (api.Exit{Code: 137}) {
		t.Error("no state has the exit of SIGKILL")
	}
	for _, method := range []string{api.NotifyMatch, api.NotifyExit} {
		if !slices.Contains(seen.methods, method) {
			t.Errorf("there was no %s notification", method)
		}
	}
}

func TestWaitingEndsWhenAnotherClientTakesOver(t *testing.T) {
	d := listen(t, program("busy", "0"))
	waiter, other := dial(t, d, client.Dialer{}), dial(t, d, client.Dialer{})
	other.do(api.MethodStart, nil)
	for method, params := range map[string]any{api.MethodClear: nil, api.MethodContinue: nil, api.MethodPause: nil, api.MethodFind: watch("other")} {
		answer := make(chan *api.State)
		go func() {
			state, _ := waiter.Do(t.Context(), api.MethodFind, find("absent"))
			answer <- state
		}()
		if _, err := other.Await(t.Context(), func(s *api.State) bool { return s.Searching && s.Query.Text == "absent" }); err != nil {
			t.Fatal(err)
		}
		if want, got := other.do(method, params), <-answer; !reflect.DeepEqual(got, want) {
			t.Errorf("after %s, the search ends with %+v, want %+v", method, got, want)
		}
	}
}

func TestSearchLastsWhileAnyoneWaits(t *testing.T) {
	d := listen(t, program("busy", "0"))
	watcher := dial(t, d, client.Dialer{})
	watcher.do(api.MethodStart, nil)
	waiters := []user{dial(t, d, client.Dialer{}), dial(t, d, client.Dialer{})}
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	for _, u := range waiters {
		_, _ = u.Do(impatient, api.MethodFind, find("absent"))
	}
	for i, u := range waiters {
		u.Close()
		if state := watcher.do(api.MethodStatus, nil); state.Searching != (i == 0) || state.Status != api.Running {
			t.Errorf("when %d of 2 have left, the state is %+v", i+1, state)
		}
	}
}

func TestStopDuringARestart(t *testing.T) {
	for range 10 {
		d := listen(t, program("busy", "0"))
		u, other := dial(t, d, client.Dialer{}), dial(t, d, client.Dialer{})
		u.do(api.MethodStart, nil)
		var asking sync.WaitGroup
		asking.Go(func() { _, _ = other.Do(t.Context(), api.MethodRestart, nil) })
		state := u.do(api.MethodStop, nil)
		asking.Wait()
		if left, _ := client.List("testdata"); state.Status != api.Ended || state.Error != "" || len(left) > 0 {
			t.Fatalf("the state is %+v, and the daemons are %v", state, left)
		}
		d.Close()
	}
}

func TestDaemonEndsWithItsOwner(t *testing.T) {
	d := listen(t, program("busy", "0"))
	owner, guest, witness := dial(t, d, client.Dialer{}), dial(t, d, client.Dialer{}), dial(t, d, client.Dialer{})
	owner.do(api.MethodOwn, nil)
	guest.do(api.MethodStart, nil)
	guest.Close()
	if state := witness.do(api.MethodPause, nil); state.Status != api.Paused {
		t.Fatalf("after a guest has left, the state is %+v", state)
	}
	owner.Close()
	if <-witness.Done(); witness.State().Exit == nil || !witness.State().Exit.Stopped {
		t.Errorf("after the owner has left, the state is %+v", witness.State())
	}
}

func TestMute(t *testing.T) {
	u := dial(t, listen(t, program("step", "plum")), client.Dialer{})
	file, _ := filepath.Abs("testdata/step/main.go")
	line := func(state *api.State) int { return state.Stop.Match.Line }
	u.do(api.MethodStart, api.StartParams{Paused: true})
	u.refused(api.MethodMute, nil, api.CodeState, "not at a match")
	u.refused(api.MethodMute, api.Line{File: file, Line: 2}, api.CodeInvalidParams, "no site or call")
	u.refused(api.MethodUnmute, api.Line{File: file, Line: 12}, api.CodeInvalidParams, "not muted")
	u.do(api.MethodMute, api.Line{File: file, Line: 12})
	if got := line(u.do(api.MethodFind, find("hello plum"))); got != 13 {
		t.Errorf("the first match is on line %d, want 13", got)
	}
	u.do(api.MethodMute, nil)
	if got := []int{line(u.do(api.MethodNext, nil)), line(u.do(api.MethodNext, nil)), line(u.do(api.MethodNext, nil))}; !slices.Equal(got, []int{18, 18, 14}) {
		t.Errorf("the next matches are on lines %v, want 18, 18 and 14", got)
	}
	if state := u.do(api.MethodUnmute, api.Line{File: file, Line: 12}); len(state.Muted) != 1 {
		t.Errorf("muted: %v", state.Muted)
	}
	var lines []int
	for state := u.do(api.MethodNext, nil); state.Stop != nil; state = u.do(api.MethodNext, nil) {
		lines = append(lines, line(state))
	}
	if !slices.Contains(lines, 12) || slices.Contains(lines, 13) {
		t.Errorf("the rest are on lines %v, want 12 and not 13", lines)
	}
}

func TestBuildReportsProgressAndFailure(t *testing.T) {
	config := program("step", "plum")
	config.Options.Dir = t.TempDir()
	if err := os.CopyFS(config.Options.Dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	seen := new(journal)
	u := dial(t, listen(t, config), client.Dialer{Notify: seen.notify})
	before := u.do(api.MethodFind, find("plum"))
	if !slices.Contains(seen.methods, api.NotifyProgress) || seen.states[1].Status != api.Building {
		t.Errorf("the notifications are %v", seen.methods)
	}
	if err := os.WriteFile(filepath.Join(config.Options.Dir, "step/bad.go"), []byte("package main\n\nvar _ = missing\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	u.refused(api.MethodRestart, nil, api.CodeFailed, "undefined: missing")
	if after := u.do(api.MethodStatus, nil); after.Error == "" || !reflect.DeepEqual(after.Stop, before.Stop) {
		t.Errorf("after a failed build, the state is %+v", after)
	}
	if next := u.do(api.MethodNext, nil); next.Program.PID != before.Program.PID || next.Matches != 2 {
		t.Errorf("the old program does not go on: %+v", next)
	}
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	u := dial(t, listen(t, program("step", "a\xffb\xfe")), client.Dialer{})
	var params api.FindParams
	params.SetText("\xffb")
	if m := u.do(api.MethodFind, params).Stop.Match; m.Exact() != "a\xffb\xfe" || m.Start != 1 || m.End != 3 {
		t.Errorf("the match is %+v", m)
	}
}

package session_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// launchToGreet runs testdata/step to its first match in the method greet.
func launchToGreet(t *testing.T) (*session.Session, *session.Stop) {
	s := launch(t, testProgram(t, "step", "plum"), "hello plum")
	return s, nextStop(t, s, api.Every)
}

func takeStep(t *testing.T, s *session.Session, direction api.Direction) (*session.Stop, error) {
	if err := s.BeginStep(0, direction); err != nil {
		return nil, err
	}
	return s.Step(t.Context())
}

func functionsOf(stop *session.Stop) (names []string) {
	for _, frame := range stop.Frames {
		names = append(names, frame.Function)
	}
	return names
}

func TestStackStartsAtTheUsersFrame(t *testing.T) {
	_, stop := launchToGreet(t)
	got := functionsOf(stop)
	if want := []string{"main.polite.greet", "main.main", "runtime.main"}; !slices.Equal(got, want) {
		t.Errorf("the stack is %q, want %q", got, want)
	}
	if top := stop.Frames[0]; top.File != testdataFile(t, "step/main.go") || top.Line != 12 {
		t.Errorf("the stack starts at %+v", top)
	}
}

// Delve steps past the probes only because it takes the agent's import path for a part of the runtime.
func TestSteppingNeverShowsAProbe(t *testing.T) {
	for direction, want := range map[api.Direction]string{
		api.In:   "greet:13 cut:17 cut:18 greet:13 greet:14 shout:21 shout:22 greet:14 main:30 main:29 main:30 greet:11 greet:12",
		api.Over: "greet:13 greet:14 main:30 main:29 main:30 main:29 main:32",
		api.Out:  "main:30",
	} {
		t.Run(string(direction), func(t *testing.T) {
			s, _ := launchToGreet(t)
			var got []string
			for range strings.FieldsSeq(want) {
				stop, err := takeStep(t, s, direction)
				if err != nil || stop.Reason != api.AtStep {
					t.Fatalf("after %q, Step = %+v, %v", got, stop, err)
				}
				name := strings.TrimSuffix(stop.Frames[0].Function, "[...]")
				got = append(got, fmt.Sprint(name[strings.LastIndex(name, ".")+1:], ":", stop.Frames[0].Line))
			}
			if got := strings.Join(got, " "); got != want {
				t.Errorf("stepped through\n%s, want\n%s", got, want)
			}
		})
	}
}

// launchToLibraryCall runs testdata/library with a record, until it is about to make the named call.
func launchToLibraryCall(t *testing.T, call string) *session.Session {
	config := testProgram(t, "library", call)
	recording, err := recordstore.Begin(recordstore.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(recording.Discard)
	config.recording = recording
	s := launch(t, config, "step here")
	nextStop(t, s, api.Every)
	return s
}

// hookedFunction matches the functions that are worth stepping through. Below them lie thousands of lines with no hook.
var hookedFunction = regexp.MustCompile(`^(main|fmt|os|text/template)\.|^runtime\.(gopanic|newproc)$`)

// Hooks call the agent, and functions that the build has added to the library, only if the run keeps a record.
func TestSteppingIntoALibraryNeverShowsAHook(t *testing.T) {
	for call, reaches := range map[string]string{
		"println":  "os.(*File).Write",
		"write":    "os.(*File).Write",
		"template": "text/template.(*state).walk",
		"chdir":    "os.Chdir",
		"panic":    "main.main.func1",
	} {
		t.Run(call, func(t *testing.T) {
			s := launchToLibraryCall(t, call)
			var visited []string
			direction := api.In
			for !slices.Contains(visited, "main.finish") && !slices.Contains(visited, "main.main.func1") {
				stop, err := takeStep(t, s, direction)
				if err != nil || stop.Reason != api.AtStep {
					t.Fatalf("after %q, Step = %+v, %v", visited, stop, err)
				}
				for _, frame := range stop.Frames {
					if strings.Contains(strings.ToLower(frame.Function), "rtsearch") {
						t.Errorf("after %q, the stack has %+v", slices.Compact(slices.Clone(visited)), frame)
					}
				}
				visited = append(visited, stop.Frames[0].Function)
				direction = api.Out
				if hookedFunction.MatchString(stop.Frames[0].Function) {
					direction = api.In
				}
			}
			if !slices.Contains(visited, reaches) {
				t.Errorf("the steps pass %s by: %q", reaches, slices.Compact(visited))
			}
		})
	}
}

func TestStepIntoAGoStatementEndsInTheNewGoroutine(t *testing.T) {
	s := launchToLibraryCall(t, "go")
	for {
		stop, err := takeStep(t, s, api.In)
		if err != nil || stop.Reason != api.AtStep {
			t.Fatalf("Step = %+v, %v", stop, err)
		}
		if stop.Frames[0].Function == "main.main" {
			continue
		}
		if got, want := functionsOf(stop), []string{"main.main.func2"}; !slices.Equal(got, want) || stop.Goroutine == 1 {
			t.Errorf("the stack of goroutine %d is %q, want %q in a new goroutine", stop.Goroutine, got, want)
		}
		return
	}
}

// The hook in os.Chdir calls a function that the build has added to package os, and that function calls syscall.Getwd.
func TestStackLeavesOutWhatAHookHasCalled(t *testing.T) {
	s := launchToLibraryCall(t, "chdir")
	addresses, _, err := s.Debugger().FindLocation(-1, 0, 0, "syscall.Getwd", false, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Debugger().CreateBreakpoint(&delve.Breakpoint{Addr: addresses[0].PC}, "", nil, false); err != nil {
		t.Fatal(err)
	}
	stop, err := s.Continue(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := functionsOf(stop), []string{"os.Chdir", "main.main", "runtime.main"}; !slices.Equal(got, want) {
		t.Errorf("the stack is %q, want %q", got, want)
	}
	stop, err = takeStep(t, s, api.Over)
	if err != nil || !slices.Contains([]string{"os.Chdir", "main.main"}, stop.Frames[0].Function) {
		t.Errorf("Step = %+v, %v", stop, err)
	}
}

// A step from the line of the instruction that enters the kernel must let the other threads run.
func TestSteppingThroughABlockingSystemCall(t *testing.T) {
	s := launchToLibraryCall(t, "block")
	var visited []string
	for direction := api.In; !slices.Contains(visited, "main.finish"); {
		stop, err := takeStep(t, s, direction)
		if err != nil || stop.Reason != api.AtStep {
			t.Fatalf("after %q, Step = %+v, %v", visited, stop, err)
		}
		visited = append(visited, stop.Frames[0].Function)
		direction = api.Out
		if function := stop.Frames[0].Function; strings.HasPrefix(function, "main.") || strings.Contains(function, "syscall") {
			direction = api.In
		}
	}
	if !slices.ContainsFunc(visited, func(function string) bool { return strings.HasSuffix(function, ".Syscall6") }) {
		t.Errorf("the steps pass the system call by: %q", slices.Compact(visited))
	}
}

func TestStepOutOfAGoroutineEndsAtAPlace(t *testing.T) {
	s := launchToLibraryCall(t, "outlive")
	request := &delve.Breakpoint{FunctionName: "runtime.closechan"}
	if _, err := s.Debugger().CreateBreakpoint(request, "", nil, false); err != nil {
		t.Fatal(err)
	}
	stop, err := s.Continue(t.Context())
	for err == nil && stop.Reason != api.AtPause && len(stop.Frames) > 0 {
		stop, err = takeStep(t, s, api.Out)
	}
	if err != nil || len(stop.Frames) == 0 {
		t.Errorf("Step = %+v, %v; want a stop with a stack", stop, err)
	}
}

func TestSearchGoesOnAfterAStep(t *testing.T) {
	s, _ := launchToGreet(t)
	if _, err := takeStep(t, s, api.Over); err != nil {
		t.Fatal(err)
	}
	m := nextStop(t, s, api.Every).Match
	if m.Line != 13 || m.Expr != "text" {
		t.Errorf("stopped at %+v, want text on line 13", m)
	}
}

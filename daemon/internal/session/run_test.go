package session_test

import (
	"context"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestExitCodesAndPausesAtCrashes(t *testing.T) {
	for _, test := range []struct {
		how  string // the argument of testdata/ending
		code int
		// An attended program first pauses with this message on this line, if the message is set.
		message string
		line    int
	}{
		{how: "return"},
		{how: "recover"},
		{how: "exit", code: 7},
		{how: "signal", code: 128 + 15},
		{how: "panic", code: 2, message: "panic: out of cheese", line: 38},
		{how: "twice", code: 2, message: "fatal error: sync: unlock of unlocked mutex", line: 64},
		{how: "deadlock", code: 2, message: "fatal error: all goroutines are asleep - deadlock!", line: 18},
	} {
		t.Run(test.how, func(t *testing.T) {
			config := testProgram(t, "ending", test.how)
			for _, attended := range []bool{false, true} {
				config.attended = attended
				s := launch(t, config, "absent")
				if attended && test.message != "" {
					stop := nextStop(t, s, api.Every)
					if stop.Reason != api.AtPanic || stop.Message != test.message || stop.Frames[stop.Focus].Line != test.line {
						t.Fatalf("stopped with %+v, want %q on line %d", stop, test.message, test.line)
					}
				}
				_, code := searchToExit(t, s, api.Every)
				if code != test.code {
					t.Errorf("attended %v: the exit code is %d, want %d", attended, code, test.code)
				}
				s.Close()
			}
		})
	}
}

// The program's busy goroutines match its own path all the time. So it may exit just as the debugger
// is stopping its threads for a match. Each repetition is another chance for that to happen.
func TestExitCodeSurvivesConcurrentMatches(t *testing.T) {
	config := testProgram(t, "ending", "exit")
	for range 10 {
		s := launch(t, config, config.binary.Path)
		matches, code := searchToExit(t, s, api.Every)
		if len(matches) == 0 || code != 7 {
			t.Fatalf("%d matches and exit code %d, want some and 7", len(matches), code)
		}
		s.Close()
	}
}

// The context may end before the program resumes, or after. The program must stop in either case.
func TestDoneContextStopsTheProgram(t *testing.T) {
	s := launch(t, testProgram(t, "ending", "hang"), "hang")
	nextStop(t, s, api.Every)
	for range 50 {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		stop, err := s.Continue(ctx)
		if stop == nil && err == nil {
			stop, err = s.Pause()
		}
		if err != nil || stop.Reason != api.AtPause || !strings.HasPrefix(stop.Frames[stop.Focus].Function, "main.main") {
			t.Fatalf("Continue = %+v, %v; want a pause in main", stop, err)
		}
	}
	exit := s.Close()
	if exit != (api.Exit{Code: 128 + 9, Stopped: true}) {
		t.Errorf("Close = %+v, want the code of SIGKILL", exit)
	}
}

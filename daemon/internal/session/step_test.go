package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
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

func TestStackStartsAtTheUsersFrame(t *testing.T) {
	_, stop := launchToGreet(t)
	var got []string
	for _, frame := range stop.Frames {
		got = append(got, frame.Function)
	}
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

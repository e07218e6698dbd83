package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// inGreet returns a program that stands at its first match in greet.
func inGreet(t *testing.T) (*session.Session, *session.Stop) {
	s := launch(t, program{binary: build(t, "step"), args: []string{"plum"}}, "hello plum")
	return s, next(t, s, api.Every)
}

func step(t *testing.T, s *session.Session, direction api.Direction) (*session.Stop, error) {
	if err := s.BeginStep(0, direction); err != nil {
		return nil, err
	}
	return s.Step(t.Context())
}

func TestStackStartsAtTheUsersFrame(t *testing.T) {
	_, stop := inGreet(t)
	var got []string
	for _, frame := range stop.Frames {
		got = append(got, frame.Function)
	}
	if want := []string{"main.polite.greet", "main.main", "runtime.main"}; !slices.Equal(got, want) {
		t.Errorf("the stack is %q, want %q", got, want)
	}
	if top := stop.Frames[0]; top.File != absolute(t, "../../testdata/step/main.go") || top.Line != 12 {
		t.Errorf("the stack starts at %+v", top)
	}
}

// Delve steps past the probes only because of the agent's import path.
func TestSteppingNeverShowsAProbe(t *testing.T) {
	for direction, want := range map[api.Direction]string{
		api.In:   "greet:13 cut:17 cut:18 greet:13 greet:14 shout:21 shout:22 greet:14 main:30 main:29 main:30 greet:11 greet:12",
		api.Over: "greet:13 greet:14 main:30 main:29 main:30 main:29 main:32",
		api.Out:  "main:30",
	} {
		t.Run(string(direction), func(t *testing.T) {
			s, _ := inGreet(t)
			var got []string
			for range strings.FieldsSeq(want) {
				stop, err := step(t, s, direction)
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
	s, _ := inGreet(t)
	if _, err := step(t, s, api.Over); err != nil {
		t.Fatal(err)
	}
	if at := next(t, s, api.Every).Match; at.Line != 13 || at.Expr != "text" {
		t.Errorf("stopped at %+v, want text on line 13", at)
	}
}

func TestVariables(t *testing.T) {
	s, _ := inGreet(t)
	search(t, s, "plum!")
	next(t, s, api.Every)
	for frame, want := range []string{
		`s="hello plum"`,
		`p=main.polite {word: "hello"} who="plum" text="hello plum" head="hello plum" size=10`,
		`who="plum" i=0`, // past the wrapper that the interface calls
	} {
		locals, err := s.Locals(api.Scope{Frame: &frame})
		var got []string
		for _, v := range locals {
			got = append(got, v.Name+"="+v.Value)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("Locals(%d) = %s, %v; want %s", frame, got, err, want)
		}
	}
	if v, err := s.Eval(api.Scope{Frame: new(1)}, `p.word + who[:1]`); err != nil || v.Value != `"hellop"` {
		t.Errorf("Eval = %+v, %v", v, err)
	}
	if _, err := s.Eval(api.Scope{Frame: new(1)}, `cut(who)`); err == nil || !strings.Contains(err.Error(), "cannot call") {
		t.Errorf("a call gave the error %v", err)
	}
	if _, err := s.Locals(api.Scope{Frame: new(99)}); err == nil {
		t.Error("Locals accepts a frame that does not exist")
	}
}

func TestLoopBodySeesTheVariablesAroundIt(t *testing.T) {
	s := launch(t, program{binary: build(t, "loop"), args: []string{"plum"}}, "<plum")
	next(t, s, api.Every)
	for expr, want := range map[string]string{"word": `"plum"`, "i": "0", "unused": "7"} {
		if v, err := s.Eval(api.Scope{}, expr); err != nil || v.Value != want {
			t.Errorf("%s = %s, %v; want %s", expr, v.Value, err, want)
		}
	}
}

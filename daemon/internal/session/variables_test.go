package session_test

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestLocalsAndEval(t *testing.T) {
	s, _ := launchToGreet(t)
	setQuery(t, s, "plum!")
	nextStop(t, s, api.Every)
	for frame, want := range []string{
		`s="hello plum"`,
		`p=main.polite {word: "hello"} who="plum" text="hello plum" head="hello plum" size=10`,
		`who="plum" i=0`, // The compiler's wrapper for the interface's method is not counted.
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
	for _, call := range []string{`cut(who)`, `os.ErrExist.Error()`} { // Only the second function is optimized.
		if _, err := s.Eval(api.Scope{Frame: new(1)}, call); err == nil || !strings.Contains(err.Error(), "cannot call") {
			t.Errorf("%s gave the error %v", call, err)
		}
	}
	if _, err := s.Locals(api.Scope{Frame: new(99)}); err == nil {
		t.Error("Locals accepts a frame that does not exist")
	}
}

func TestLoopBodySeesTheVariablesAroundIt(t *testing.T) {
	s := launch(t, testProgram(t, "loop", "plum"), "<plum")
	nextStop(t, s, api.Every)
	for expr, want := range map[string]string{"word": `"plum"`, "i": "0", "unused": "7"} {
		if v, err := s.Eval(api.Scope{}, expr); err != nil || v.Value != want {
			t.Errorf("%s = %s, %v; want %s", expr, v.Value, err, want)
		}
	}
}

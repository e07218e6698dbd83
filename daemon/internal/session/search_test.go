package session_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

func TestEachKindOfExpression(t *testing.T) {
	binary := build(t, "kinds")
	matches, code := rest(t, launch(t, program{binary: binary}, "fig"), api.Every)
	if code != 0 {
		t.Fatalf("the program exited with %d", code)
	}
	for _, file := range []string{"../../testdata/kinds/main.go", "../../testdata/kinds/lib/lib.go"} {
		found := make(map[int][]string)
		for _, stop := range matches {
			if at := stop.Match; at.File == absolute(t, file) && at.Origin {
				found[at.Line] = append(found[at.Line], "+"+at.Expr)
			} else if at.File == absolute(t, file) {
				found[at.Line] = append(found[at.Line], at.Expr)
			}
		}
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(src), "\n") {
			var want []string
			if _, list, ok := strings.Cut(line, "// want "); ok {
				want = strings.Split(list, "; ")
			}
			slices.Sort(want)
			if got := slices.Sorted(slices.Values(found[i+1])); !slices.Equal(got, want) {
				t.Errorf("%s:%d: got %q, want %q", file, i+1, got, want)
			}
		}
	}
}

func TestFilters(t *testing.T) {
	config := program{binary: build(t, "step"), args: []string{"plum"}}
	lines := func(matches []*session.Stop) (numbers []int) {
		for _, stop := range matches {
			numbers = append(numbers, stop.Match.Line)
		}
		return numbers
	}
	for filter, want := range map[api.Filter][]int{
		api.New:    {28, 30, 12, 13, 18, 14, 22, 32},
		api.Origin: {28, 12, 22, 30, 12, 22, 30},
	} {
		t.Run(string(filter), func(t *testing.T) {
			if matches, _ := rest(t, launch(t, config, "plum"), filter); !slices.Equal(lines(matches), want) {
				t.Errorf("stopped on lines %v, want %v", lines(matches), want)
			}
		})
	}
	t.Run("what one refused is found by the next", func(t *testing.T) {
		s := launch(t, config, "plum")
		for range 4 { // to the end of the first greeting
			next(t, s, api.Origin)
		}
		if at := next(t, s, api.Every).Match; at.Line != 30 || at.Expr != "who" {
			t.Errorf("stopped at %+v, want who on line 30", at)
		}
	})
}

func TestFirstSightOfAValueIsAnOrigin(t *testing.T) {
	matches, _ := rest(t, launch(t, program{binary: build(t, "loop"), args: []string{"plum"}}, "plum"), api.Origin)
	if len(matches) == 0 || matches[0].Match.Expr != "words[0]" {
		t.Errorf("the origins are %+v, want words[0] first", matches)
	}
}

func TestNewQueryTakesEffectAtOnce(t *testing.T) {
	s := launch(t, program{binary: build(t, "step"), args: []string{"plum"}}, "plum")
	next(t, s, api.Every)
	search(t, s, "!")
	if m := next(t, s, api.Every).Match; m.Value != "!" || m.Line != 22 {
		t.Errorf("found %q on line %d, want the constant on line 22", m.Value, m.Line)
	}
}

func TestLongValueComesAsAWindow(t *testing.T) {
	s := launch(t, program{binary: build(t, "ending"), args: []string{"long"}}, "-long-")
	m := next(t, s, api.Every).Match
	if want := strings.Repeat("é", 100) + "-long-" + strings.Repeat("z", 200); m.Value != want {
		t.Errorf("the window is %q, want %q", m.Value, want)
	}
	if m.Value[m.Start:m.End] != "-long-" || m.Offset != 100_000 || m.Length != 150_006 {
		t.Errorf("the text is at %d, or %d:%d, of %d", m.Offset, m.Start, m.End, m.Length)
	}
}

func TestEndings(t *testing.T) {
	binary := build(t, "ending")
	for _, test := range []struct {
		how     string
		code    int
		message string // of the pause that comes first
		line    int
	}{
		{how: "return"},
		{how: "recover"},
		{how: "exit", code: 7},
		{how: "signal", code: 128 + 15},
		{"panic", 2, "panic: out of cheese", 36},
		{"deadlock", 2, "fatal error: all goroutines are asleep - deadlock!", 16},
	} {
		t.Run(test.how, func(t *testing.T) {
			for _, attended := range []bool{false, true} {
				s := launch(t, program{binary: binary, args: []string{test.how}, attended: attended}, "absent")
				if attended && test.message != "" {
					if stop := next(t, s, api.Every); stop.Reason != api.AtPanic || stop.Message != test.message || stop.Frames[stop.Focus].Line != test.line {
						t.Fatalf("stopped with %+v, want %q on line %d", stop, test.message, test.line)
					}
				}
				if _, code := rest(t, s, api.Every); code != test.code {
					t.Errorf("attended %v: the exit code is %d, want %d", attended, code, test.code)
				}
				s.Close()
			}
		})
	}
}

// The program exits while the debugger is stopping its other threads at the trap.
func TestExitAmongMatches(t *testing.T) {
	binary := build(t, "ending")
	for range 10 {
		s := launch(t, program{binary: binary, args: []string{"exit"}}, binary.Path)
		if matches, code := rest(t, s, api.Every); len(matches) == 0 || code != 7 {
			t.Fatalf("%d matches and exit code %d, want some and 7", len(matches), code)
		}
		s.Close()
	}
}

func TestPause(t *testing.T) {
	s := launch(t, program{binary: build(t, "ending"), args: []string{"hang"}}, "hang")
	next(t, s, api.Every)
	// Whether the request comes before or after the program resumes, it must hold.
	for range 50 {
		ctx, pause := context.WithCancel(t.Context())
		go pause()
		stop, err := s.Continue(ctx)
		if stop == nil && err == nil {
			stop, err = s.Pause()
		}
		if err != nil || stop.Reason != api.AtPause || !strings.HasPrefix(stop.Frames[stop.Focus].Function, "main.main") {
			t.Fatalf("Continue = %+v, %v; want a pause in main", stop, err)
		}
	}
	if exit := s.Close(); exit != (api.Exit{Code: 128 + 9, Stopped: true}) {
		t.Errorf("Close = %+v, want the code of SIGKILL", exit)
	}
}

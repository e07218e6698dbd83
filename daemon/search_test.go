package daemon_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon"
)

func TestEachKindOfExpression(t *testing.T) {
	binary := build(t, "kinds")
	matches, last := rest(t, launch(t, daemon.Config{Binary: binary}, "fig"), daemon.Every)
	if last.Reason != daemon.Exited || last.ExitCode != 0 {
		t.Fatalf("the program stopped with %+v", last)
	}
	for _, file := range []string{"testdata/kinds/main.go", "testdata/kinds/lib/lib.go"} {
		found := make(map[int][]string)
		for _, stop := range matches {
			if at := stop.Match.Site; at.File == absolute(t, file) && at.Origin {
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

func TestCollidingMatchesAreEachReportedOnce(t *testing.T) {
	t.Setenv("GOMAXPROCS", "8")
	s := launch(t, daemon.Config{Binary: build(t, "collide"), Args: []string{"plum"}}, "plum")
	matches, _ := rest(t, s, daemon.Every)
	counts := make(map[int64]int)
	for _, stop := range matches {
		counts[stop.Goroutine]++
	}
	if len(counts) != 8 {
		t.Errorf("matches came from %d goroutines, want 8", len(counts))
	}
	for goroutine, n := range counts {
		if n != 50 {
			t.Errorf("goroutine %d has %d matches, want 50", goroutine, n)
		}
	}
}

func TestFilters(t *testing.T) {
	config := daemon.Config{Binary: build(t, "step"), Args: []string{"plum"}}
	lines := func(matches []*daemon.Stop) (numbers []int) {
		for _, stop := range matches {
			numbers = append(numbers, stop.Match.Site.Line)
		}
		return numbers
	}
	for filter, want := range map[daemon.Filter][]int{
		daemon.New:    {28, 30, 12, 13, 18, 14, 22, 32},
		daemon.Origin: {28, 12, 22, 30, 12, 22, 30},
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
			next(t, s, daemon.Origin)
		}
		if at := next(t, s, daemon.Every).Match.Site; at.Line != 30 || at.Expr != "who" {
			t.Errorf("stopped at %+v, want who on line 30", at)
		}
	})
}

func TestNewQueryTakesEffectAtOnce(t *testing.T) {
	s := launch(t, daemon.Config{Binary: build(t, "step"), Args: []string{"plum"}}, "plum")
	next(t, s, daemon.Every)
	search(t, s, "!")
	if m := next(t, s, daemon.Every).Match; m.Value != "!" || m.Site.Line != 22 {
		t.Errorf("found %q on line %d, want the constant on line 22", m.Value, m.Site.Line)
	}
}

func TestLongValueComesAsAWindow(t *testing.T) {
	s := launch(t, daemon.Config{Binary: build(t, "ending"), Args: []string{"long"}}, "-long-")
	m := next(t, s, daemon.Every).Match
	if want := strings.Repeat("é", 100) + "-long-" + strings.Repeat("z", 200); m.Value != want {
		t.Errorf("the window is %q, want %q", m.Value, want)
	}
	if m.Value[m.Start:m.End] != "-long-" || m.Offset+m.Start != 100_000 || m.Length != 150_006 {
		t.Errorf("the text is at %d+%d:%d of %d", m.Offset, m.Start, m.End, m.Length)
	}
}

func TestEndings(t *testing.T) {
	binary := build(t, "ending")
	quiet(t)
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
		{"panic", 2, "panic: out of cheese", 31},
		{"deadlock", 2, "fatal error: all goroutines are asleep - deadlock!", 15},
	} {
		t.Run(test.how, func(t *testing.T) {
			for _, attended := range []bool{false, true} {
				s := launch(t, daemon.Config{Binary: binary, Args: []string{test.how}, Attended: attended}, "absent")
				stop := next(t, s, daemon.Every)
				if attended && test.message != "" {
					if stop.Reason != daemon.Panicked || stop.Message != test.message || stop.Stack[stop.Focus].Line != test.line {
						t.Fatalf("stopped with %+v, want %q on line %d", stop, test.message, test.line)
					}
					stop = next(t, s, daemon.Every)
				}
				if stop.Reason != daemon.Exited || stop.ExitCode != test.code {
					t.Errorf("attended %v: stopped with %+v, want exit code %d", attended, stop, test.code)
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
		s := launch(t, daemon.Config{Binary: binary, Args: []string{"exit"}}, binary.Path)
		if _, last := rest(t, s, daemon.Every); last.Reason != daemon.Exited || last.ExitCode != 7 {
			t.Fatalf("stopped with %+v, want exit code 7", last)
		}
		s.Close()
	}
}

func TestPause(t *testing.T) {
	s := launch(t, daemon.Config{Binary: build(t, "ending"), Args: []string{"hang"}}, "hang")
	next(t, s, daemon.Every)
	// Whether the request comes before or after the program resumes, it must hold.
	for range 50 {
		ctx, pause := context.WithCancel(t.Context())
		go pause()
		stop, err := s.Continue(ctx)
		if err != nil || stop.Reason != daemon.Paused || !strings.HasPrefix(stop.Stack[stop.Focus].Function, "main.main") {
			t.Fatalf("Continue = %+v, %v; want a pause in main", stop, err)
		}
	}
	if code := s.Close(); code != 128+9 {
		t.Errorf("Close = %d, want the code of SIGKILL", code)
	}
}

// quiet keeps the tracebacks of programs out of the test's output.
func quiet(t *testing.T) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	stderr := os.Stderr
	os.Stderr = null
	t.Cleanup(func() { os.Stderr = stderr; null.Close() })
}

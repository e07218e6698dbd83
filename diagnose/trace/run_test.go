package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
)

// plum matches the text that testdata/life makes at its start.
var plum = query.Query{Text: "plum"}

// life returns the configuration that runs testdata/life. The first argument says what that program does.
func life(t *testing.T, args ...string) trace.Config {
	t.Helper()
	return trace.Config{Binary: probedBinary(t, "life"), Args: args}
}

func TestRouteSurvivesEachEnding(t *testing.T) {
	interrupts := make(chan os.Signal, 1)
	interrupted := life(t, "wait")
	interrupted.Signals = interrupts
	interrupted.Seen = func(*trace.Step) { interrupts <- syscall.SIGINT }
	limited := life(t, "wait")
	limited.MaxSteps = 1

	for name, test := range map[string]struct {
		config trace.Config
		want   trace.Exit
	}{
		"panic":        {life(t, "panic"), trace.Exit{Code: 2}},
		"exit":         {life(t, "exit"), trace.Exit{Code: 3}},
		"kill":         {life(t, "kill"), trace.Exit{Code: 137}},
		"interrupt":    {interrupted, trace.Exit{Code: 130}},
		"enough steps": {limited, trace.Exit{Code: 137, Stopped: true}},
	} {
		t.Run(name, func(t *testing.T) {
			if test.config.Signals != nil && runtime.GOOS == "windows" {
				t.Skip("on Windows the console interrupts a program, and rtsearch passes nothing on")
			}
			route, exit := runTrace(t, plum, test.config)
			if exit != test.want {
				t.Errorf("the exit is %+v, want %+v", exit, test.want)
			}
			if len(route.Steps) == 0 || route.Steps[0].Expr != `strings.ToLower("PLUM")` {
				t.Errorf("the route does not start at the origin: %+v", route.Steps)
			}
		})
	}
}

func TestIdleTimeoutEndsTheProgram(t *testing.T) {
	config := life(t, "wait")
	config.IdleTimeout = time.Millisecond
	_, exit := runTrace(t, query.Query{Text: "absent"}, config)
	if want := (trace.Exit{Code: 137, Stopped: true, TimedOut: true}); exit != want {
		t.Errorf("the exit is %+v, want %+v", exit, want)
	}
}

func TestCountsAreExactUnderContention(t *testing.T) {
	route, _ := runTrace(t, plum, life(t, "crowd"))
	if len(route.Steps) != 2 {
		t.Fatalf("there are %d steps, want 2", len(route.Steps))
	}
	const goroutines, matchesEach = 50, 20000
	loop := route.Steps[1]
	if loop.Count != goroutines*matchesEach || len(loop.Goroutines) != trace.MaxGoroutines {
		t.Errorf("the step in the loop is %+v", loop)
	}
}

func TestRouteIncludesChildProcesses(t *testing.T) {
	route, _ := runTrace(t, plum, life(t, "children", probedBinary(t, "child").Path))
	var got []string
	for _, s := range route.Steps {
		got = append(got, fmt.Sprintf("%s %s: %s; %s", s.Program, s.Expr, s.DescribeCount(), s.Change))
	}
	want := []string{
		`life strings.ToLower("PLUM"): 2 times, on goroutines 1 of process 1, 1 of process 2; `,
		`life text: once, on goroutine 1; unchanged`,
		`life "<"+text+">": once, on goroutine 1; gained "<" before it, gained ">" after it`,
		`child "a plum of its own": once, on goroutine 1; "a " for "<" before it, " of its own" for ">" after it`,
		`child os.Args[1]: once, on goroutine 1; as at step 3`,
		`child println(os.Args[1], "a plum of its own"): once, on goroutine 1; gained " a plum of its own\n" after it`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

func TestHeaderIsSeenAsItWillBeSent(t *testing.T) {
	route, _ := runTrace(t, query.Query{Text: "X-Fruit: plum"}, life(t, "header"))
	if len(route.Steps) != 1 {
		t.Fatalf("there are %d steps, want 1", len(route.Steps))
	}
	if s := route.Steps[0]; s.Via != "net/textproto.MIMEHeader.Set" || s.Function != "main.main" {
		t.Errorf("the step is %+v", s)
	}
}

func TestProbesSkipUnreadableMemory(t *testing.T) {
	config := life(t, "unreadable")
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	config.Stdout = output
	_, exit := runTrace(t, plum, config)
	got, _ := os.ReadFile(output.Name())
	// The program prints the size of its unreadable slice, and the value of a panic of its own.
	want := fmt.Sprintln(2*os.Getpagesize(), "own")
	if exit.Code != 0 || string(got) != want {
		t.Errorf("the program exited with %d and printed %q, want %q", exit.Code, got, want)
	}
}

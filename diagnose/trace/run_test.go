//go:build unix

package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
)

var plum = query.Query{Text: "plum"}

func TestRouteSurvivesEachEnding(t *testing.T) {
	binary := build(t, "life")
	interrupts := make(chan os.Signal, 1)
	for name, test := range map[string]struct {
		trace.Config
		want trace.Exit
	}{
		"panic":     {trace.Config{Args: []string{"panic"}}, trace.Exit{Code: 2}},
		"exit":      {trace.Config{Args: []string{"exit"}}, trace.Exit{Code: 3}},
		"kill":      {trace.Config{Args: []string{"kill"}}, trace.Exit{Code: 137}},
		"interrupt": {trace.Config{Args: []string{"wait"}, Signals: interrupts, Seen: func(*trace.Step) { interrupts <- syscall.SIGINT }}, trace.Exit{Code: 130}},
		"enough":    {trace.Config{Args: []string{"wait"}, MaxSteps: 1}, trace.Exit{Code: 137, Stopped: true}},
	} {
		t.Run(name, func(t *testing.T) {
			test.Binary = binary
			route, exit := run(t, plum, test.Config)
			if exit != test.want || len(route.Steps) == 0 || route.Steps[0].Expr != `strings.ToLower("PLUM")` {
				t.Errorf("the exit is %+v, and the route %+v", exit, route.Steps)
			}
		})
	}
	t.Run("impatience", func(t *testing.T) {
		_, exit := run(t, query.Query{Text: "absent"}, trace.Config{Binary: binary, Args: []string{"wait"}, IdleTimeout: time.Millisecond})
		if want := (trace.Exit{Code: 137, Stopped: true, TimedOut: true}); exit != want {
			t.Errorf("the exit is %+v", exit)
		}
	})
}

func TestCountsAreExactUnderContention(t *testing.T) {
	route, _ := run(t, plum, trace.Config{Binary: build(t, "life"), Args: []string{"crowd"}})
	if last := route.Steps[len(route.Steps)-1]; len(route.Steps) != 2 || last.Count != 50*20000 || len(last.Goroutines) != trace.MaxGoroutines {
		t.Errorf("there are %d steps, and the last is %+v", len(route.Steps), last)
	}
}

func TestChildrenAreIncluded(t *testing.T) {
	route, _ := run(t, plum, trace.Config{Binary: build(t, "life"), Args: []string{"children", build(t, "child").Path}})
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
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

func TestHeaderIsSeenAsItWillBeSent(t *testing.T) {
	route, _ := run(t, query.Query{Text: "X-Fruit: plum"}, trace.Config{Binary: build(t, "life"), Args: []string{"header"}})
	if len(route.Steps) != 1 || route.Steps[0].Via != "net/textproto.MIMEHeader.Set" || route.Steps[0].Function != "main.main" {
		t.Errorf("the route is %+v", route.Steps)
	}
}

func TestUnreadableMemoryIsPassedOver(t *testing.T) {
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	_, exit := run(t, plum, trace.Config{Binary: build(t, "life"), Args: []string{"unreadable"}, Stdout: output})
	if got, _ := os.ReadFile(output.Name()); exit.Code != 0 || string(got) != fmt.Sprintln(2*os.Getpagesize(), "own") {
		t.Errorf("the program exited with %d, and printed %q", exit.Code, got)
	}
}

package session_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

func TestDistinctPassesOverRepeatsWithinOneCall(t *testing.T) {
	s := launch(t, testProgram(t, "repeats", "plum"), "plum")
	stops := make(map[int]int)
	evaluations := 0
	// With a stop of the debugger for each repeat, the search would take minutes.
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for {
		stop, err := s.Next(ctx, api.Distinct)
		if _, exited := errors.AsType[process.ExitError](err); exited {
			break
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			t.Fatal(err)
		}
		if stop != nil {
			stops[stop.Match.Line]++
			evaluations += 1 + s.TakeRepeats()
		}
	}
	if got := s.Repeats(); got != 999 {
		t.Errorf("%d repeats came after the last stop, want 999", got)
	}
	// The terms follow the statements of main.
	const wantEvaluations = 1 + (3 + 2*50_004) + 2*1000 + 3 + (1 + 6) + (2 + 2*5) + 2*3 + 1000
	if got := evaluations + s.Repeats(); got != wantEvaluations {
		t.Errorf("the stops and the repeats add up to %d, want %d", got, wantEvaluations)
	}

	src, err := os.ReadFile(testdataFile(t, "repeats/main.go"))
	if err != nil {
		t.Fatal(err)
	}
	want := make(map[int]int)
	for i, text := range strings.Split(string(src), "\n") {
		if _, number, ok := strings.Cut(text, "// want "); ok {
			want[i+1], _ = strconv.Atoi(number)
		}
	}
	if !maps.Equal(stops, want) {
		t.Errorf("the stops by line are\n%v, want\n%v", stops, want)
	}
}

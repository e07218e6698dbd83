package takeover

import (
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestTakeoverSaysWhyTheProgramIsPaused(t *testing.T) {
	query := &api.Query{Text: "plum"}
	for reason, want := range map[api.Reason]string{
		api.AtPanic:      "the program has panicked",
		api.AtBreakpoint: "the program has reached another client's breakpoint",
		api.AtStep:       "another client has stepped the program",
		api.AtPause:      "another client has paused the program, or it has called runtime.Breakpoint",
	} {
		got := detect(&api.State{Status: api.Paused, Query: query, Stop: &api.Stop{Reason: reason}}, query)
		if got.Cause != "pause" || got.Message != want {
			t.Errorf("a stop for the reason %q gives %+v, want %q", reason, got, want)
		}
	}
}

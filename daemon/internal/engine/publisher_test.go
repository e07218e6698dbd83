package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestEachMatchAndExitIsAnnouncedOnceAfterItsState(t *testing.T) {
	p := newPublisher(api.State{})
	var got []string
	unsubscribe := p.subscribe(func(method string, params any) {
		if state, ok := params.(api.State); ok {
			method = fmt.Sprint(method, " ", state.Seq)
		}
		got = append(got, method)
	})
	noChange := func(*api.State) {}

	p.publishProgress(api.Progress{})
	p.publish(func(s *api.State) { s.Matches++ })
	p.publish(noChange)
	p.publish(func(s *api.State) { s.Exit = new(api.Exit) })
	p.publish(noChange)
	unsubscribe()
	p.publish(noChange)

	want := []string{"state 0", "progress", "state 1", "match", "state 2", "state 3", "exit", "state 4"}
	if !slices.Equal(got, want) {
		t.Errorf("the notifications are %q, want %q", got, want)
	}
}

package engine

import (
	"context"
	"errors"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestKnownOutcomeWinsOverADoneContext(t *testing.T) {
	cause := errors.New("the client has left")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)

	outcome := newOutcome()
	if _, err := outcome.Wait(ctx); !errors.Is(err, cause) {
		t.Errorf("before the result, Wait gives %v", err)
	}
	outcome.resolve(api.State{Seq: 7}, nil)
	if state, err := outcome.Wait(ctx); err != nil || state.Seq != 7 {
		t.Errorf("after the result, Wait gives %+v, %v", state, err)
	}
}

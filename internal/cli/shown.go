package cli

// This file tells the user that the text of a search has been shown before the search began.
// A line from start-up does not come again, so the search would otherwise wait in silence for ever.

import (
	"context"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/report"
)

// shownDelay is how long a search waits for a match before it turns to the record.
// A text that the program shows all the time needs no remark, and no reading of the record.
const shownDelay = 250 * time.Millisecond

// askShown returns the answers for the latest output that a query matches. It returns nil if there
// is none, or if the record cannot tell, since a search works without a record too.
func (c *connection) askShown(ctx context.Context, q *api.Query) *api.WhereResult {
	if q.At.Line != 0 {
		return nil
	}
	result := new(api.WhereResult)
	if err := c.Call(ctx, api.MethodWhere, api.WhereParams{Query: q}, result); err != nil || !result.Found() {
		return nil
	}
	return result
}

// reportShownWhileWaiting reports, in the background, that the text of the search that is about to begin has
// been shown already. The caller must call stop before it uses w again, and may call it more than once.
func (s *search) reportShownWhileWaiting(ctx context.Context, w report.Writer) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		if _, err := s.Await(ctx, func(state *api.State) bool { return state.Searching }); err != nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(shownDelay):
		}
		if result := s.askShown(ctx, s.query); result != nil {
			w.Shown(result)
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}

// mentionShown says so if the text of a query has been shown already. It asks while the prompt still has the
// terminal, which the program then takes over. So it gives up on a record that is slow to read.
func (p *prompt) mentionShown(ctx context.Context, q *api.Query) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if result := p.askShown(ctx, q); result != nil {
		p.out.Shown(result)
	}
}

package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rtsearch/rtsearch/daemon/api"
)

type waitArgs struct {
	Seconds *float64 `json:"seconds,omitempty" jsonschema:"The time limit; default: 45 during a start, else 10"`
	programArg
}

const (
	startWait   = 45 * time.Second // many clients give up on a call after a minute
	defaultWait = 10 * time.Second
	maxWait     = 10 * time.Minute

	pollInterval     = 100 * time.Millisecond // for what makes no change of state, such as output
	progressInterval = 2 * time.Second

	// settleTime is how long a program is given for what follows an event, such as the log line after a response.
	settleTime = 300 * time.Millisecond
	// startupTime is how long a program may run before it counts as ready, if it gives no sign of that.
	startupTime = 5 * time.Second
)

func (c *call) wait(ctx context.Context, args waitArgs) error {
	p, err := c.choose(ctx, args.Name)
	if err != nil {
		return err
	}
	var w waiting
	if args.Seconds != nil {
		w.limit = new(time.Duration(*args.Seconds * float64(time.Second)))
	}
	return c.awaitAndReport(ctx, p, w)
}

// A waiting says when a call stops waiting, although its program has no news.
type waiting struct {
	limit *time.Duration // nil for the default
	until func() bool    // may be nil

	searchIsNew bool // the call has set the search, so the agent has had no chance to cause a match
}

// awaitAndReport waits for a program, and tells what it has done. A call that is
// cancelled tells nothing, so that the output is left for the next call.
func (c *call) awaitAndReport(ctx context.Context, p *program, w waiting) error {
	expected := p.ready && !w.searchIsNew
	paused, err := c.await(ctx, p, w)
	if err != nil {
		return err
	}
	if paused != nil {
		p = paused
		c.use(p)
	}
	c.report(ctx, p, expected)
	return nil
}

// await waits until a program has news. If a search pauses another program
// first, await returns that one, because the first may be waiting for it.
func (c *call) await(ctx context.Context, p *program, w waiting) (paused *program, _ error) {
	limit := defaultWait
	switch {
	case w.limit != nil:
		limit = *w.limit
	case !p.ready:
		limit = startWait
	}
	began, lastProgress := time.Now(), time.Now()
	for {
		state := p.State()
		switch other := c.findProgram((*program).hasNewMatch); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case p.closed:
			return nil, misusef("%s has been stopped or replaced by another call.", p.name)
		case other != nil && !state.Settled() && !p.isBuilding():
			return other, nil
		case p.hasNews(), time.Since(began) >= limit, w.until != nil && w.until():
			return nil, nil
		case time.Since(lastProgress) >= progressInterval:
			lastProgress = time.Now()
			c.notifyProgress(ctx, p, time.Since(began))
		}
		c.unlocked(func() { p.awaitChange(ctx, state) })
	}
}

// unlocked lets other calls work while f runs.
func (s *server) unlocked(f func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	f()
}

// awaitChange waits until a state is no longer the latest, or for pollInterval.
func (p *program) awaitChange(ctx context.Context, state *api.State) {
	ctx, cancel := context.WithTimeout(ctx, pollInterval)
	defer cancel()
	_, _ = p.Await(ctx, func(latest *api.State) bool { return latest != state }) // The caller looks for itself.
}

// notifyProgress tells a client that has asked for progress that the call is alive.
func (c *call) notifyProgress(ctx context.Context, p *program, elapsed time.Duration) {
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return
	}
	message := p.name + " is running"
	if p.isBuilding() {
		message = p.describeBuild()
	}
	params := &sdk.ProgressNotificationParams{ProgressToken: token, Progress: elapsed.Round(time.Second).Seconds(), Message: message}
	c.unlocked(func() { _ = c.request.Session.NotifyProgress(ctx, params) }) // If the client has gone, the call is cancelled.
}

// hasNewMatch reports whether the agent's search has paused the program, and the agent has not been told.
func (p *program) hasNewMatch() bool {
	stop := p.State().Stop
	return p.search != nil && stop != nil && stop.Number != p.shownStop && !p.isGone()
}

// hasNews reports whether the program has come to a point at which the agent has to act.
func (p *program) hasNews() bool {
	switch {
	case p.isBuilding():
		return false
	case p.isGone() || p.State().Settled():
		return true
	case p.hasExchange():
		return p.exchanges[len(p.exchanges)-1].isSettled()
	case p.ready:
		return false
	}
	p.ready = p.seemsReady()
	return p.ready
}

// seemsReady reports whether a running program seems to have started up, and to wait for a request or for keys.
func (p *program) seemsReady() bool {
	if p.host.Spec.Test {
		return false
	}
	// A command's silence may be a build.
	if started := p.State().Program; p.runningSince.IsZero() || started == nil || started.Command != nil && started.Probed == 0 {
		p.runningSince = time.Now()
	}
	if p.listeningSince.IsZero() && len(p.listeners()) > 0 {
		p.listeningSince = time.Now()
	}
	lastWrite := p.host.Output.LastWrite()
	switch {
	case !p.listeningSince.IsZero():
		return time.Since(p.listeningSince) >= settleTime
	case p.hasTerminal() && !lastWrite.IsZero() && min(time.Since(lastWrite), time.Since(p.runningSince)) >= 3*settleTime:
		return true
	}
	return time.Since(p.runningSince) >= startupTime
}

// quietAfter returns a condition that holds when the program has had the time to react to something that happens now.
func (p *program) quietAfter() func() bool {
	began := time.Now()
	return func() bool {
		elapsed := time.Since(began)
		if p.host == nil || p.host.Output.LastWrite().Before(began) {
			return elapsed >= 3*settleTime
		}
		return time.Since(p.host.Output.LastWrite()) >= settleTime || elapsed >= 6*settleTime // It may never stop writing.
	}
}

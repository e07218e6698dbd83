package monkey

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
)

// This file sends one request, waits until it is over, and decides whether it hangs.

const (
	maxReplyBytes   = 8 << 20                      // how much of a reply's body is read
	disconnectGrace = time.Second                  // how long a handler has to notice that its client has disconnected
	forever         = time.Duration(math.MaxInt64) // the time limit that never passes
)

// exchange sends a request along with its concurrent request, and waits until both are over or one has crashed.
// A crash is not an error, but part of the transaction. If the guide says to skip either request,
// exchange sends nothing, and returns an empty transaction.
func (s *session) exchange(ctx context.Context, r *Request) (*transaction, error) {
	t, err := s.sendAndAwait(ctx, r)
	if err != nil {
		return nil, err
	}
	if t.crash != nil {
		if err := s.instance.checkDiskSpace(); err != nil {
			return nil, err
		}
	}
	s.instance.recordRefusals(r, t)
	return t, nil
}

// sendAndAwait is the part of exchange that talks to the instance.
func (s *session) sendAndAwait(ctx context.Context, r *Request) (*transaction, error) {
	defer s.abandonRequests()
	if s.guide().skips(r) || r.Concurrent != nil && s.guide().skips(r.Concurrent) {
		return new(transaction), nil
	}
	t, err := s.startRequest(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.Concurrent != nil {
		if err := s.sendConcurrent(ctx, r, t); err != nil {
			return nil, err
		}
		if t.crash != nil {
			return t.withoutReply(), nil
		}
	}
	if err := s.awaitEnd(ctx, r, t); err != nil {
		return nil, err
	}
	if t.crash != nil {
		return t.withoutReply(), nil
	}
	s.storeCookies(t)
	s.storeCSRFTokens(r, t)
	return t, nil
}

// abandonRequests disconnects all requests in progress. Any later events of those requests are ignored.
func (s *session) abandonRequests() {
	for _, t := range s.instance.transactions {
		t.disconnect()
	}
	clear(s.instance.transactions)
}

// startRequest sends a request in a new goroutine, which reads the reply and then writes the event replyEnded.
func (s *session) startRequest(ctx context.Context, r *Request) (*transaction, error) {
	s.lastRequest++
	number := s.lastRequest
	t := newTransaction()
	ctx, t.disconnect = context.WithCancel(ctx)
	request, err := s.newHTTPRequest(ctx, r)
	if err != nil {
		t.disconnect()
		return nil, err
	}
	request.Header.Set(agentfault.RequestHeader, r.Fault.encodeForHooks(number))
	s.instance.transactions[number] = t
	go func() {
		defer s.instance.writeEvent(replyEnded, number)
		reply, err := s.transport.RoundTrip(request) // unlike an http.Client, a transport follows no redirect
		if err != nil {
			return
		}
		defer reply.Body.Close()
		close(t.replyStarted)
		t.status = reply.StatusCode
		t.header = reply.Header
		if reply.StatusCode != http.StatusSwitchingProtocols {
			t.body, _ = io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes)) // a part of the body is still of use
		}
	}()
	return t, nil
}

// sendConcurrent sends r.Concurrent while the transaction t of r is in progress, and waits until the concurrent
// request is over. If that request crashes, the crash becomes t's.
func (s *session) sendConcurrent(ctx context.Context, r *Request, t *transaction) error {
	if r.hasFault(agentfault.Stall) {
		stalledOrHandled := func() bool { return t.injected || t.isHandled() }
		if err := s.instance.awaitAtMost(ctx, s.timeLimit(r), stalledOrHandled); err != nil {
			return err
		}
	}
	concurrent, err := s.startRequest(ctx, r.Concurrent)
	if err != nil {
		return err
	}
	if err := s.awaitEnd(ctx, r.Concurrent, concurrent); err != nil {
		return err
	}
	if t.crash == nil {
		t.crash = concurrent.crash
	}
	return nil
}

// timeLimit returns how long the handler of r may run.
func (s *session) timeLimit(r *Request) time.Duration {
	switch {
	case s.instance.underDebugger():
		return forever
	case r.hasFault(agentfault.NetworkSlow):
		return s.campaign.config.Timeout + agentfault.SlowDelay
	}
	return s.campaign.config.Timeout
}

// awaitEnd waits until the transaction t of r is over. If the program crashes or hangs, it sets t.crash.
func (s *session) awaitEnd(ctx context.Context, r *Request, t *transaction) error {
	in := s.instance
	f := s.campaign.findings
	isOver := func() bool { return t.crash != nil || t.isHandled() && t.goroutinesEnded(f, r.Fault) }
	err := in.await(ctx, s.timeLimit(r), isOver)
	switch {
	case t.crash != nil:
		return nil
	case errors.Is(err, errTimeout) && t.isHandled():
		t.markGoroutinesLingering(f, r.Fault)
	case errors.Is(err, errTimeout), errors.Is(err, errMemoryLimit):
		return s.checkHang(ctx, r, t, err)
	case err != nil:
		return err
	case !in.dead && !in.underDebugger() && t.status == 0 && t.handlerGoroutine == "":
		// The server has not taken the request, so the process is probably about to end.
		if err := in.awaitAtMost(ctx, s.campaign.config.Timeout, untilExit); err != nil {
			return err
		}
	}
	if in.dead && t.crash == nil && !in.underDebugger() {
		t.crash = in.describeExit()
	}
	return nil
}

// checkHang examines a handler that has exceeded a limit, which is errTimeout or errMemoryLimit.
// A stream or a long poll does not count as a hang if it ends when its client disconnects.
// checkHang sets t.endless for such a handler, and t.crash for any other.
func (s *session) checkHang(ctx context.Context, r *Request, t *transaction, limit error) error {
	traceback, err := s.dumpGoroutines(ctx, r.Server)
	if err != nil {
		return err
	}
	message := fmt.Sprint("its handler has not ended within ", s.campaign.config.Timeout)
	if errors.Is(limit, errMemoryLimit) {
		message = limit.Error()
	} else if mayWaitForClient(r, t) {
		t.disconnect()
		if err := s.instance.awaitAtMost(ctx, disconnectGrace, t.isHandled); err != nil {
			return err
		}
		t.endless = t.isHandled()
	}
	switch {
	case t.crash != nil: // the handler has panicked in the meantime
	case s.instance.dead:
		t.crash = s.instance.describeExit()
	case !t.endless:
		isHandler := func(g crash.Goroutine) bool { return g.ID == t.handlerGoroutine }
		t.crash = s.campaign.describeHang(message, traceback, isHandler)
	}
	return nil
}

// mayWaitForClient reports whether a handler that has not ended may be a stream or a long poll.
func mayWaitForClient(r *Request, t *transaction) bool {
	select {
	case <-t.replyStarted:
		return true
	default:
		// An invalid input may be the one that tells a long poll how long to wait.
		return !r.ExpectReply || r.hasFault(faultInvalidInput)
	}
}

// dumpGoroutines asks the hooks in the named server for a traceback of all goroutines. No handler runs for that.
// The traceback is "" if the server does not exist, or does not answer in time.
func (s *session) dumpGoroutines(ctx context.Context, server string) (string, error) {
	if s.instance.serverURLs[server] == "" {
		return "", nil
	}
	t, err := s.startRequest(ctx, &Request{Server: server, Method: "GET", Path: "/", Fault: &Fault{Kind: agentfault.Dump}})
	if err != nil {
		return "", err
	}
	if err := s.instance.awaitAtMost(ctx, s.campaign.config.Timeout, func() bool { return t.replyEnded }); err != nil {
		return "", err
	}
	return t.traceback, nil
}

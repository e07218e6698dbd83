package monkey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/rtsearch/rtsearch/agent"
)

// A transaction is all that one request has set off. It is over when its handler and the goroutines that it has started are.
type transaction struct {
	// The reply is complete once answered is set.
	status   int // zero if there is none
	header   http.Header
	body     []byte
	headed   chan struct{} // closed when the reply starts
	answered bool
	leave    context.CancelFunc

	goroutine  string
	ended      bool
	goroutines map[string]int // how many are running, by their go statement

	route   *Route    // the last that has matched, unless that has led to a router
	routers []*router // all that it has come to
	keys    []key
	calls   []call
	struck  bool
	dump    string

	crash   *Crash
	panics  []string // the ids of all that have been recovered
	endless bool     // it has only ended when its client left
}

// A key is an input that a handler has looked for.
type key struct {
	part, name, site string
	early            bool // a middleware has, before the route was found
}

// A call is one to the outside.
type call struct {
	medium agent.Medium
	file   string
	line   int
	callee string
}

func (t *transaction) take(in *instance, e event) {
	switch e.kind {
	case agent.Began:
		t.goroutine = e.field(0)
	case agent.Routed:
		t.enter(in, e.field(0), e.field(1))
	case agent.Asked:
		afterWeb := len(t.calls) > 0 && t.calls[len(t.calls)-1].medium == agent.Web
		if e.field(0) != "json" || !afterWeb { // which is another server's
			t.keys = append(t.keys, key{part: e.field(0), name: e.field(1), site: e.field(2) + ":" + e.field(3)})
		}
	case agent.Called:
		t.calls = append(t.calls, call{agent.Medium(e.number(0)), e.field(1), e.number(2), e.field(3)})
	case agent.Struck:
		t.struck = true
	case agent.Spawned:
		t.goroutines[e.field(0)]++
	case agent.Finished:
		t.goroutines[e.field(0)]--
	case agent.Panicked:
		if crash := in.recovered(e); crash != nil && !in.isSpent(crash.ID) {
			t.crash, t.panics = cmp.Or(t.crash, crash), append(t.panics, crash.ID)
		}
	case agent.Dumped:
		t.dump = e.field(0)
	case agent.Ended:
		t.ended = true
	case answered:
		t.answered = true
	}
}

func (t *transaction) enter(in *instance, address, pattern string) {
	if t.route != nil {
		in.noteMount(t.route)
	}
	r := in.routers[address]
	t.route, t.routers = r.find(pattern), append(t.routers, r)
	for i := range t.keys {
		t.keys[i].early = true
	}
}

func (t *transaction) works() bool { return t.status != 0 && t.status < 400 }

// handled reports whether the handler has ended, or the server has refused the request by itself.
func (t *transaction) handled() bool { return t.answered && (t.ended || t.goroutine == "") }

// settled reports whether its goroutines have ended, but for those that are known to stay: always, or after that fault.
func (t *transaction) settled(c *campaign, r *Request) bool {
	for statement, running := range t.goroutines {
		if running > 0 && !c.isSpent(t.stayer(statement, nil)) && !c.isSpent(t.stayer(statement, r.Fault)) {
			return false
		}
	}
	return true
}

// stayer names a goroutine that does not end. Many share the go statement of a WaitGroup.
func (t *transaction) stayer(statement string, f *Fault) string {
	if f != nil && f.Kind != agent.HitTest {
		statement += string(f.Kind)
	}
	return statement + t.route.id()
}

// maxBody is how much of a reply is read.
const maxBody = 8 << 20

// begin sends a request.
func (s *session) begin(ctx context.Context, r *Request) (*transaction, error) {
	s.orders++
	number := s.orders
	ctx, leave := context.WithCancel(ctx)
	t := &transaction{goroutines: make(map[string]int), headed: make(chan struct{}), leave: leave}
	request, err := s.prepare(ctx, r)
	if err != nil {
		leave()
		return nil, err
	}
	request.Header.Set(agent.OrderHeader, r.Fault.order(number))
	s.open[number] = t
	go func() {
		defer s.tell(answered, number)
		if reply, err := s.transport.RoundTrip(request); err == nil { // which follows no redirect
			defer reply.Body.Close()
			close(t.headed)
			t.status, t.header = reply.StatusCode, reply.Header
			if reply.StatusCode != http.StatusSwitchingProtocols {
				t.body, _ = io.ReadAll(io.LimitReader(reply.Body, maxBody)) // a part is as good
			}
		}
	}()
	return t, nil
}

// exchange sends a request, and waits until it is over or has crashed.
func (s *session) exchange(ctx context.Context, r *Request) (*transaction, error) {
	t, err := s.transact(ctx, r)
	if err == nil && t.crash != nil {
		err = s.checkRoom()
	}
	if err == nil {
		s.noteRefusals(r, t)
	}
	return t, err
}

func (s *session) transact(ctx context.Context, r *Request) (*transaction, error) {
	defer func() {
		for _, t := range s.open {
			t.leave()
		}
		clear(s.open)
	}()
	if s.Guide.skips(r) || r.Meanwhile != nil && s.Guide.skips(r.Meanwhile) {
		return new(transaction), nil
	}
	first, err := s.begin(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.Meanwhile != nil {
		if err := s.interrupt(ctx, first, r); err != nil || first.crash != nil {
			return first.blank(), err
		}
	}
	if err := s.finish(ctx, first, r); err != nil || first.crash != nil {
		return first.blank(), err
	}
	s.learn(r, first)
	return first, nil
}

// blank returns only the crash of t, whose reply may still be coming.
func (t *transaction) blank() *transaction {
	return &transaction{route: t.route, routers: t.routers, keys: t.keys, calls: t.calls, struck: t.struck, crash: t.crash}
}

// interrupt sends the request that is to come while another is at work. Its crash counts as that one's.
func (s *session) interrupt(ctx context.Context, first *transaction, r *Request) error {
	if r.is(agent.Stall) {
		if err := s.await(ctx, s.patience(r), func() bool { return first.struck || first.handled() }); ctx.Err() != nil {
			return err
		}
	}
	second, err := s.begin(ctx, r.Meanwhile)
	if err == nil {
		err = s.finish(ctx, second, r.Meanwhile)
	}
	if err == nil && first.crash == nil {
		first.crash = second.crash
	}
	return err
}

const forever = time.Duration(math.MaxInt64)

func (s *session) patience(r *Request) time.Duration {
	switch {
	case s.process == nil: // it may be paused
		return forever
	case r.is(agent.NetworkSlow):
		return s.Timeout + agent.Delay
	}
	return s.Timeout
}

// finish waits for a transaction, and gives it its crash.
func (s *session) finish(ctx context.Context, t *transaction, r *Request) error {
	err := s.await(ctx, s.patience(r), func() bool { return t.handled() && t.settled(s.campaign, r) || t.crash != nil })
	switch {
	case t.crash != nil:
	case errors.Is(err, errLate) && t.handled():
		for statement, running := range t.goroutines {
			if running > 0 {
				s.spend(t.stayer(statement, r.Fault))
			}
		}
	case errors.Is(err, errLate), errors.Is(err, errGreedy):
		return s.examine(ctx, t, r, err)
	case err != nil:
		return err
	case t.status == 0 && t.goroutine == "" && s.process != nil && !s.dead: // nobody listens
		if err := s.await(ctx, s.Timeout, func() bool { return false }); ctx.Err() != nil {
			return err
		}
	}
	if s.dead && t.crash == nil && s.process != nil {
		t.crash = s.death()
	}
	return nil
}

// grace is how long a handler has to see that its client has left.
const grace = time.Second

// examine tells a hang from a stream.
func (s *session) examine(ctx context.Context, t *transaction, r *Request, cause error) error {
	traceback, err := s.dump(ctx, r.Server)
	if err != nil {
		return err
	}
	greedy := errors.Is(cause, errGreedy)
	expected := r.Prompt && !r.is(InvalidInput) // which may say how long to wait
	select {
	case <-t.headed:
		expected = false
	default:
	}
	if !greedy && !expected {
		t.leave()
		if err := s.await(ctx, grace, t.handled); ctx.Err() != nil {
			return err
		}
		t.endless = t.handled()
	}
	message := fmt.Sprint("its handler has not ended within ", s.Timeout)
	if greedy {
		message = cause.Error()
	}
	switch {
	case t.crash != nil:
	case s.dead:
		t.crash = s.death()
	case !t.endless:
		t.crash = s.hang(message, traceback, func(g goroutine) bool { return g.ID == t.goroutine })
	}
	return nil
}

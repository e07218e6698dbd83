package monkey

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
)

// A monkey is an automatic client. It explores the program, and then induces the faults of one inducer.
// After each crash it carries on with a new instance, and keeps what it has learnt. One goroutine runs a monkey.
type monkey struct {
	campaign *campaign
	session  *session // the client of the current instance
	inducer  Inducer
	random   *rand.Rand

	// campaignCtx outlasts the monkey's share of the budget, so that the budget never cuts off shrinking.
	campaignCtx context.Context

	useHitTests bool
	explored    exploration
	seen        map[string]bool // see firstTime

	setup   []*Request // the requests that have changed the program's data; each new instance gets them first
	history []*Request // the requests that the current instance has had, apart from logins and hit tests
}

// newMonkey returns a monkey that has no instance yet. Its random choices depend on the seed and on stream.
func newMonkey(campaignCtx context.Context, c *campaign, inducer Inducer, stream uint64) *monkey {
	return &monkey{
		campaign:    c,
		inducer:     inducer,
		random:      rand.New(rand.NewPCG(uint64(c.config.Seed), stream)),
		campaignCtx: campaignCtx,
		useHitTests: !c.config.NoHitTest,
		explored:    newExploration(),
		seen:        make(map[string]bool),
	}
}

func (m *monkey) guide() *Guide { return &m.campaign.config.Guide }

// run explores and induces faults in two phases. The requests that remove something wait for the second phase,
// so that the faults of the first phase still have data to work on.
func (m *monkey) run(ctx context.Context) error {
	s, err := m.campaign.openSession(ctx)
	if err != nil {
		return err
	}
	m.session = s
	defer func() { m.session.close() }() // restart replaces m.session
	m.enqueueStartPages()
	for _, limit := range []effect{changes, removes} {
		if err := m.explore(ctx, limit); err != nil {
			return err
		}
		// The monkey with no faults explores everything first, so that a short run still reaches every handler.
		if m.inducer == inducerNone && limit < removes {
			continue
		}
		if err := m.induce(ctx); err != nil {
			return err
		}
	}
	return nil
}

// firstTime reports whether this is the monkey's first call of firstTime with the given arguments, as fmt
// prints them. It keeps the monkey from doing the same thing twice. The purpose keeps its callers apart.
func (m *monkey) firstTime(purpose string, values ...any) bool {
	key := purpose + " " + fmt.Sprintln(values...)
	seen := m.seen[key]
	m.seen[key] = true
	return !seen
}

// shuffle puts a list in a random order.
func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// try sends a request that counts against the budget, and adds the outcome to the findings.
// After a crash it moves on to a new instance, because the old one may be dead or may hold a lock for ever.
func (m *monkey) try(ctx context.Context, r *Request) (*transaction, error) {
	f := m.campaign.findings
	key := r.key()
	if r.Fault == nil && f.endlessRequests.has(key) {
		return &transaction{endless: true}, nil
	}
	if err := m.campaign.countRequest(); err != nil {
		return nil, err
	}
	t, err := m.session.send(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.hasFault(agentfault.HitTest) {
		if t.injected {
			return t, m.finishHitTest(ctx, t)
		}
		r = r.withoutFault() // no router has stopped the hit test, so it was an ordinary request
	}
	m.history = append(m.history, r)
	m.campaign.recordCoverage(t, r.Fault)
	f.recordServerReach(r, t)
	if t.crash == nil {
		if t.endless && r.Fault == nil {
			f.endlessRequests.add(key)
		}
		return t, nil
	}
	m.session.close()
	shortest := m.campaign.recordCrash(m.campaignCtx, t.crash, m.setup, m.history)
	if t.crash.Kind == Hang && len(shortest) == 1 && shortest[0].Fault == nil {
		f.endlessRequests.add(key)
	}
	return t, m.restart(ctx)
}

// finishHitTest deals with a crash in a hit test that has stopped before its handler. Some middleware has
// relied on the handler, so the crash is not the program's fault, and the monkey makes no more hit tests.
func (m *monkey) finishHitTest(ctx context.Context, t *transaction) error {
	if t.crash == nil {
		return nil
	}
	t.crash = nil
	m.useHitTests = false
	m.session.close()
	return m.restart(ctx)
}

// restart replaces the monkey's closed session with a new one, and repeats the setup requests there.
// If they crash, it starts once more, without them.
func (m *monkey) restart(ctx context.Context) error {
	for setup := m.setup; ; setup = nil {
		s, err := m.campaign.openSession(ctx)
		if err != nil {
			return err
		}
		s.options = m.session.options
		m.session = s
		crash, _, err := s.sendUntilCrash(ctx, setup)
		if crash == nil {
			m.history = slices.Clone(setup)
			return err
		}
		s.close()
	}
}

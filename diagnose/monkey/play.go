package monkey

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
)

// A monkey explores an instance, and then induces faults of one family.
type monkey struct {
	*session
	atlas
	inducer Inducer
	random  *rand.Rand
	seen    map[string]bool

	skipsHitTests bool

	lasting context.Context // outlasts the monkey's share of the budget
	setup   []*Request      // what has changed the program, and is sent to each new instance
	history []*Request      // what this instance has been sent
}

// play runs one monkey.
func (c *campaign) play(ctx, lasting context.Context, inducer Inducer, seed uint64) error {
	s, err := c.openSession(ctx)
	if err != nil {
		return err
	}
	m := &monkey{session: s, inducer: inducer, random: rand.New(rand.NewPCG(uint64(c.Seed), seed)), seen: make(map[string]bool), lasting: lasting, skipsHitTests: c.NoHitTest}
	m.atlas = atlas{
		byKey: make(map[string]*endpoint), variety: make(map[string]int), reached: make(map[*Route]bool),
		values: make(map[string][]string), entrances: make(map[string][]entrance), mountedAt: make(map[string]string),
	}
	defer func() { m.close() }()
	for _, server := range slices.Sorted(maps.Keys(m.servers)) {
		for _, path := range append([]string{"/"}, c.Guide.Start...) {
			if r := m.link(&Request{Server: server, Path: "/"}, path); r != nil {
				m.enqueue(r)
			}
		}
	}
	for _, most := range []harm{changing, removing} {
		if err := m.explore(ctx, most); err != nil {
			return err
		} else if inducer == None && most < removing { // so that one monkey soon has been everywhere
			continue
		} else if err := m.induce(ctx); err != nil {
			return err
		}
	}
	return nil
}

// first reports whether the monkey has yet to see some words.
func (m *monkey) first(words ...any) bool {
	key := fmt.Sprintln(words...)
	defer func() { m.seen[key] = true }()
	return !m.seen[key]
}

// try sends a request. After a crash it reports that, and goes on with a new instance: a lock may be held, or worse.
func (m *monkey) try(ctx context.Context, r *Request) (*transaction, error) {
	name := fmt.Sprint(r.Server, r.Method, r.target())
	if r.Fault == nil && m.isSpent(name) {
		return &transaction{endless: true}, nil
	} else if err := m.count(); err != nil {
		return nil, err
	}
	t, err := m.send(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.is(agent.HitTest) {
		if t.struck && t.crash != nil { // a middleware has counted on the handler
			m.close()
			m.skipsHitTests, t.crash = true, nil
			return t, m.restart(ctx)
		} else if t.struck {
			return t, nil
		}
		r = r.with(nil)
	}
	m.history = append(m.history, r)
	m.cover(r.Fault, t)
	m.noteReply(r, t)
	if t.crash == nil {
		if t.endless && r.Fault == nil {
			m.spend(name)
		}
		return t, nil
	}
	m.close()
	requests := m.file(m.lasting, t.crash, m.setup, m.history)
	if t.crash.Kind == Hang && len(requests) == 1 && requests[0].Fault == nil {
		m.spend(name)
	}
	return t, m.restart(ctx)
}

func (m *monkey) restart(ctx context.Context) error {
	for setup := m.setup; ; setup = nil {
		s, err := m.openSession(ctx)
		if err != nil {
			return err
		}
		s.choices, m.session = m.choices, s
		crash, _, err := s.repeat(ctx, setup)
		if crash == nil {
			m.history = append([]*Request(nil), setup...)
			return err
		}
		s.close()
	}
}

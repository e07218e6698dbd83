package monkey

import (
	"context"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
)

// An Inducer is a family of faults. A monkey has one.
type Inducer string

// The inducers.
const (
	None      Inducer = "none"
	Input     Inducer = "input"
	Impatient Inducer = "impatient"
	Reply     Inducer = "reply"
	Network   Inducer = "network"
	Database  Inducer = "database"
	Files     Inducer = "file"
	Clock     Inducer = "clock"
)

// Inducers lists them all.
var Inducers = []Inducer{Input, Impatient, Reply, Network, Database, Files, Clock, None}

// faultsOf has those that strike a call.
var faultsOf = map[Inducer][]agent.Fault{
	Impatient: {agent.Cancel, agent.Stall},
	Reply:     {agent.Status404, agent.Status401, agent.Status502, agent.ReplyJunk, agent.ReplyEmpty, agent.ReplyNull, agent.ReplyObject, agent.ReplyArray},
	Network:   {agent.NetworkDown, agent.NetworkReset, agent.NetworkSlow},
	Database:  {agent.DatabaseError, agent.NoRows},
	Files:     {agent.FileMissing, agent.FileError},
	Clock:     {agent.ClockForward, agent.ClockBack},
}

// maxTurns is how many of the calls on one line are struck, for a request.
const maxTurns = 3

// faults returns each of an inducer, for each of some calls.
func (c *campaign) faults(inducer Inducer, calls []call) (all []*Fault) {
	for _, kind := range faultsOf[inducer] {
		turns := make(map[string]int)
		for _, call := range calls {
			if !kind.Strikes(call.medium) {
				continue
			}
			f := &Fault{Kind: kind, File: c.binary.Source(call.file), Line: call.line}
			f.Expr, f.Turn = c.place(call).Expr, turns[f.site()]
			turns[f.site()]++
			if f.Turn < maxTurns && (kind != agent.NoRows || strings.Contains(call.callee, "QueryRow")) && (inducer != Impatient || f.Turn == 0) {
				all = append(all, f)
			}
		}
	}
	return all
}

// A trial is a request with a fault, and the same with none.
type trial struct {
	faulty *Request
	*endpoint
}

// induce tries each fault once on each handler. The request then comes again with none, in case a lock has been left behind.
func (m *monkey) induce(ctx context.Context) error {
	var trials []trial
	endpoints := slices.DeleteFunc(slices.Clone(m.endpoints), func(e *endpoint) bool {
		return e.crash != nil || e.endless || e.superseded || e.status == 0 || e.route == nil && len(e.routers) > 0
	})
	for _, e := range slices.Backward(endpoints) { // the later ones have more inputs
		if !e.induced {
			e.induced = true
			for _, r := range m.variants(e, endpoints) {
				trials = append(trials, trial{r, e})
			}
		}
	}
	m.random.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
	for _, trial := range trials {
		name := trial.name()
		if m.isSpent(name) {
			continue
		}
		t, err := m.try(ctx, trial.faulty)
		if err == nil && t.crash == nil && trial.faulty.Fault != nil {
			t, err = m.try(ctx, trial.request)
		}
		if err != nil {
			return err
		} else if t.endless || t.crash != nil && t.crash.Kind == Hang && !m.isDoubtful(t.crash) {
			m.spend(name)
		}
	}
	return nil
}

// name is the same for the trials that would hang for the same reason.
func (t trial) name() string {
	name := t.faulty.Method + t.route.id() + shape(t.request.Path)
	if f := t.faulty.Fault; f != nil {
		name += string(f.Kind) + f.site() + f.input
	}
	return name
}

// variants returns the requests that the monkey's inducer makes of one.
func (m *monkey) variants(e *endpoint, all []*endpoint) (variants []*Request) {
	r, handler := e.request, handlerOf(e.request, e.route)
	add := func(fault *Fault, meanwhile *Request) {
		variant := r.with(fault)
		variant.Meanwhile, variants = meanwhile, append(variants, variant)
	}
	switch m.inducer {
	case None: // in a new order
		return []*Request{r, r}
	case Input:
		return slices.Collect(m.spoil(e))
	case Impatient:
		add(&Fault{Kind: agent.Cancel}, nil)
		add(&Fault{Kind: Twice}, nil)
		add(&Fault{Kind: Twice}, r)
	}
	for _, fault := range m.faults(m.inducer, e.calls) {
		if !m.first("fault", handler, *fault) {
			continue
		} else if fault.Kind != agent.Stall {
			add(fault, nil)
			continue
		}
		add(fault, r)
		for _, other := range m.elsewhere(e, all) {
			add(fault, other.request)
		}
	}
	return variants
}

// elsewhere returns some endpoints that a user may go to while one is at work. Those that change something come first.
func (m *monkey) elsewhere(from *endpoint, all []*endpoint) []*endpoint {
	const most = 8
	others := slices.DeleteFunc(slices.Clone(all), func(e *endpoint) bool { return e == from || !e.works() })
	m.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	slices.SortStableFunc(others, func(a, b *endpoint) int { return int(harmOf(b.request) - harmOf(a.request)) })
	return others[:min(len(others), most)]
}

package monkey

import (
	"cmp"
	"context"
	"slices"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/routepattern"
)

// A trial is one fault on one endpoint.
type trial struct {
	endpoint *endpoint
	request  *Request // a variant of the endpoint's request; only the inducer "none" gives it no fault
}

// key is the same for the trials that would hang for the same reason, also among different monkeys.
func (t trial) key() string {
	key := t.request.Method + t.endpoint.result.route.id() + routepattern.Shape(t.endpoint.request.Path)
	if fault := t.request.Fault; fault != nil {
		key += string(fault.Kind) + fault.position() + fault.input
	}
	return key
}

// induce tries the monkey's faults, in a random order, on the endpoints that have not had them yet.
func (m *monkey) induce(ctx context.Context) error {
	var endpoints []*endpoint
	for _, e := range m.explored.endpoints {
		rejectedByRouter := e.result.route == nil && len(e.result.routers) > 0
		if e.isRepeatable() && e.result.status != 0 && !rejectedByRouter {
			endpoints = append(endpoints, e)
		}
	}
	// A handler gets each fault on a call only once. It should get it with the fullest request, which came last.
	var trials []trial
	for _, e := range slices.Backward(endpoints) {
		if e.induced {
			continue
		}
		e.induced = true
		for _, r := range m.faultyRequests(e, endpoints) {
			trials = append(trials, trial{e, r})
		}
	}
	shuffle(m.random, trials)
	for _, trial := range trials {
		if err := m.runTrial(ctx, trial); err != nil {
			return err
		}
	}
	return nil
}

// runTrial sends the trial's request. It then repeats the request with no fault,
// which hangs or crashes if the fault has left a lock held or data broken.
func (m *monkey) runTrial(ctx context.Context, trial trial) error {
	f := m.campaign.findings
	key := trial.key()
	if f.hangingTrials.has(key) {
		return nil
	}
	t, err := m.try(ctx, trial.request)
	if err == nil && t.crash == nil && trial.request.Fault != nil {
		t, err = m.try(ctx, trial.endpoint.request)
	}
	if err != nil {
		return err
	}
	if t.endless || t.crash != nil && t.crash.Kind == Hang && !f.needsReproducing(t.crash) {
		f.hangingTrials.add(key)
	}
	return nil
}

// faultyRequests returns the variants of the endpoint's request that the monkey's inducer calls for.
// Concurrent requests are chosen from all.
func (m *monkey) faultyRequests(e *endpoint, all []*endpoint) []*Request {
	var requests []*Request
	add := func(fault *Fault, concurrent *Request) {
		r := e.request.withFault(fault)
		r.Concurrent = concurrent
		requests = append(requests, r)
	}
	switch m.inducer {
	case inducerNone: // shuffling the trials puts these in a new order
		return []*Request{e.request, e.request}
	case inducerInput:
		return m.invalidRequests(e)
	case inducerImpatient:
		add(&Fault{Kind: agentfault.Cancel}, nil)
		add(&Fault{Kind: faultTwice}, nil) // runTrial repeats the request
		add(&Fault{Kind: faultTwice}, e.request)
	}
	handler := handlerKey(e.request, e.result.route)
	for _, fault := range m.campaign.callFaults(m.inducer, e.result.calls) {
		if !m.firstTime("fault", handler, *fault) {
			continue
		}
		if fault.Kind != agentfault.Stall {
			add(fault, nil)
			continue
		}
		add(fault, e.request)
		for _, other := range m.chooseConcurrent(e, all) {
			add(fault, other.request)
		}
	}
	return requests
}

// maxConcurrentChoices is how many other endpoints are tried, one at a time, during each stalled call.
const maxConcurrentChoices = 8

// chooseConcurrent returns some working endpoints that a user might go to while the stalled endpoint is busy.
// It prefers those that remove or change something.
func (m *monkey) chooseConcurrent(stalled *endpoint, all []*endpoint) []*endpoint {
	others := slices.DeleteFunc(slices.Clone(all), func(e *endpoint) bool { return e == stalled || !e.result.succeeded() })
	shuffle(m.random, others)
	slices.SortStableFunc(others, func(a, b *endpoint) int { return cmp.Compare(effectOf(b.request), effectOf(a.request)) })
	return others[:min(len(others), maxConcurrentChoices)]
}

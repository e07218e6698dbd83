package monkey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// An endpoint is one request that stands for all with the same handler and the same names of inputs.
type endpoint struct {
	request *Request
	*transaction
	tries      int
	superseded bool // another has the inputs that its handler has asked for
	induced    bool
}

// An atlas is what a monkey has learnt of the program.
type atlas struct {
	queues    [removing + 1][]*Request
	endpoints []*endpoint
	byKey     map[string]*endpoint
	variety   map[string]int        // how many endpoints each subtree has, and how many requests each shape with no route
	reached   map[*Route]bool       // by a request that works
	values    map[string][]string   // for wildcards, by their plain name
	entrances map[string][]entrance // by router
	mountedAt map[string]string     // the prefix that a router would have, if a path led to one
	changed   bool                  // a request may have made something, since the pages were last read
}

// An entrance is a place where a router may be mounted.
type entrance struct{ server, prefix string }

// A harm ranks requests. Those that remove something come last, or the others would find it gone.
type harm int

const (
	reading harm = iota
	changing
	removing
)

var removal = lazy.Regexp(`(?i)delete|remove|destroy|flush|purge|revoke|unlink|log.?out|sign.?out|shutdown|quit`)

func harmOf(r *Request) harm {
	switch {
	case r.Method == "DELETE" || removal().MatchString(r.Path):
		return removing
	case r.isSafe():
		return reading
	}
	return changing
}

// So many requests are tried for an endpoint that fails, so many endpoints has a subtree, and so often are the pages read again.
const (
	maxTries   = 4
	maxVariety = 100
	maxPasses  = 3
)

func (m *monkey) enqueue(requests ...*Request) {
	for _, r := range requests {
		if m.first("queued", r.Server, r.Method, r.Path, r.Fields) && !m.Guide.skips(r) {
			m.queues[harmOf(r)] = append(m.queues[harmOf(r)], r)
		}
	}
}

// explore follows links, then forms, then the routes that neither has led to, up to some harm.
func (m *monkey) explore(ctx context.Context, most harm) error {
	for passes := 1; ; {
		var err error
		switch i := slices.IndexFunc(m.queues[:most+1], func(queue []*Request) bool { return len(queue) > 0 }); {
		case i >= 0:
			r := m.queues[i][0]
			m.queues[i] = m.queues[i][1:]
			err = m.visit(ctx, r)
		case m.guess(most):
		case m.changed && passes < maxPasses && most < removing:
			passes++
			err = m.revisit(ctx)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// visit learns which handler a request would reach, and runs that unless another request has.
func (m *monkey) visit(ctx context.Context, r *Request) error {
	if m.variety[r.Server+r.Method+shape(r.Path)] >= maxTries {
		return nil
	} else if m.skipsHitTests {
		return m.run(ctx, r, 0)
	}
	t, err := m.try(ctx, r.with(&Fault{Kind: agent.HitTest}))
	if err != nil {
		return err
	} else if !t.struck { // no router has stopped it
		m.variety[r.Server+r.Method+shape(r.Path)]++
		return m.record(ctx, r, t, 0)
	}
	m.noteValues(r, t.route)
	if e := m.byKey[endpointKey(r, t.route)]; e != nil && (e.works() || e.tries >= maxTries) || t.route != nil && (t.route.foreign || m.variety[t.route.id()] >= maxVariety) {
		return nil
	}
	return m.run(ctx, r, 0)
}

func endpointKey(r *Request, route *Route) string {
	var names []string
	for _, f := range r.Fields {
		names = append(names, fmt.Sprint(f.In, f.Name, f.Value == ""))
	}
	slices.Sort(names)
	return fmt.Sprint(r.Server, handlerOf(r, route), slices.Compact(names), strings.Count(r.JSON, `":`), r.JSON == "")
}

// handlerOf names the code that answers a request.
func handlerOf(r *Request, route *Route) string {
	if route == nil || route.isSubtree() { // which may choose by the rest of the path
		return r.Method + route.id() + shape(r.Path)
	}
	return r.Method + route.id()
}

func (m *monkey) run(ctx context.Context, r *Request, depth int) error {
	t, err := m.try(ctx, r)
	if err != nil {
		return err
	}
	return m.record(ctx, r, t, depth)
}

// record learns from a request. If its handler has missed some inputs, it sends those.
func (m *monkey) record(ctx context.Context, r *Request, t *transaction, depth int) error {
	m.noteEntrances(r, t)
	m.noteValues(r, t.route)
	for name, value := range t.values() {
		m.noteValue(name, value)
	}
	links := m.links(r, t)
	m.random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	m.enqueue(links...)
	t.body = nil

	name := endpointKey(r, t.route)
	e := m.byKey[name]
	if e == nil {
		e = &endpoint{transaction: new(transaction)}
		m.byKey[name], m.endpoints = e, append(m.endpoints, e)
		if t.route != nil {
			m.variety[t.route.id()]++
		}
	}
	if e.tries++; !e.works() || t.works() && len(t.calls) >= len(e.calls) {
		e.request, e.transaction = r.with(nil), t
		e.request.Prompt = t.status != 0 && !t.endless
	}
	if t.works() {
		m.reached[t.route] = true
		if harmOf(r) == changing && m.first("setup", name) {
			m.changed, m.setup = true, append(m.setup, e.request)
		}
	}
	if m.isMount(t.route) { // a middleware has turned it away, and any JSON is that of a session
		t.keys = slices.DeleteFunc(t.keys, func(k key) bool { return k.part == "json" })
	}
	fuller := m.complete(r, t.keys)
	if fuller == nil || depth == maxTries || t.endless {
		return nil
	}
	e.superseded = !t.works()
	if sparse := fuller.with(nil); r.JSON == "" { // in case it objects to a member that it does not need
		if sparse.JSON = m.thinJSON(fuller.JSON); sparse.JSON != "" {
			if err := m.run(ctx, sparse, depth+1); err != nil {
				return err
			}
		}
	}
	return m.run(ctx, fuller, depth+1)
}

// complete returns a request with the inputs that a handler has missed, or nil if there are none.
func (m *monkey) complete(r *Request, keys []key) *Request {
	next := r.with(nil)
	add := func(part Part, name string) { next.Fields = append(next.Fields, Field{part, name, m.sample(name, "")}) }
	for _, k := range keys {
		switch {
		case k.part == "json":
			isForm := slices.ContainsFunc(r.Fields, func(f Field) bool { return f.In == File || f.In == Form && !m.isSpared(f.Name) })
			if !r.isSafe() && next.JSON == "" && !k.early && !isForm {
				next.JSON = m.fillJSON(k.name)
			}
		case k.name == "" || next.has(k.name, Query, Form, File, Header):
		case k.part == "file" && !r.isSafe():
			next.Multipart = true
			add(File, k.name)
		case k.part == "header" && isToken(k.name) && tokenName().MatchString(k.name):
			add(Header, k.name)
		case k.part == "form":
			add(Form, k.name)
		case k.part == "query":
			add(Query, k.name)
		case k.part == "values": // which may be either
			add(Query, k.name)
			if !r.isSafe() {
				add(Form, k.name)
			}
		}
	}
	if len(next.Fields) == len(r.Fields) && next.JSON == r.JSON {
		return nil
	}
	return next
}

// revisit reads the pages again, and tries what has failed.
func (m *monkey) revisit(ctx context.Context) error {
	m.changed = false
	for _, e := range slices.Clone(m.endpoints) {
		if harm := harmOf(e.request); e.crash == nil && !e.endless && !e.superseded && (harm == reading || harm == changing && !e.works()) {
			if err := m.run(ctx, e.request, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

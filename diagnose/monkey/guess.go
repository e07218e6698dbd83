package monkey

import (
	"maps"
	"slices"
	"strings"
)

// This file makes up requests for the routes that no reply leads to.

// noteEntrances learns where routers are mounted. A path that leads into one either is its own, or starts with its prefix.
func (m *monkey) noteEntrances(r *Request, t *transaction) {
	if len(t.routers) == 0 || t.routers[len(t.routers)-1] == nil {
		return
	}
	name := t.routers[len(t.routers)-1].name
	add := func(prefix string) {
		if e := (entrance{r.Server, prefix}); !slices.Contains(m.entrances[name], e) && len(m.entrances[name]) < maxTries {
			m.entrances[name] = append(m.entrances[name], e)
		}
	}
	if t.route != nil && !t.route.isSubtree() {
		add(t.route.prefix(r.Path))
	} else if prefix, ok := m.mountedAt[r.Path]; ok && len(t.routers) > 1 {
		add(prefix)
	}
}

func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

func (m *monkey) noteValues(r *Request, route *Route) {
	segments := strings.Split(r.Path, "/")
	for i, name := range route.wildcards(r.Path) {
		m.noteValue(name, segments[i])
	}
}

func (m *monkey) noteValue(name, value string) {
	if known := m.values[plain(name)]; len(known) < maxTries && value != "" && len(value) < 200 && !slices.Contains(known, value) {
		m.values[plain(name)] = append(known, value)
	}
}

// guess queues requests for the routes that have not worked yet, and reports whether there is a new one.
func (m *monkey) guess(most harm) bool {
	for _, server := range slices.Sorted(maps.Keys(m.servers)) {
		m.enqueue(&Request{Server: server, Method: "GET", Path: "/"})
	}
	for _, route := range m.routes() {
		if route.foreign || m.reached[route] && !route.isSubtree() {
			continue
		}
		entrances := slices.Clone(m.entrances[route.router])
		for _, server := range slices.Sorted(maps.Keys(m.servers)) {
			entrances = append(entrances, entrance{server, ""})
		}
		methods := []string{"GET", "POST"}
		if method, _ := route.parts(); method != "" {
			methods = []string{method}
		}
		for turn := range maxTries {
			path := route.fill(func(name string) string { return m.value(name, turn) })
			for _, e := range entrances {
				if route.isSubtree() {
					m.mountedAt[e.prefix+path] = strings.TrimSuffix(e.prefix+path, "/")
				}
				for _, method := range methods {
					m.enqueue(&Request{Server: e.server, Method: method, Path: e.prefix + path})
				}
			}
		}
	}
	return slices.ContainsFunc(m.queues[:most+1], func(queue []*Request) bool { return len(queue) > 0 })
}

// value returns one of those that a wildcard may take.
func (m *monkey) value(name string, turn int) string {
	values := m.values[plain(name)]
	if given, ok := m.Guide.given(name); ok {
		values = append([]string{given}, values...)
	}
	if strings.HasSuffix(plain(name), "id") {
		values = append(slices.Clip(values), m.values["id"]...)
	}
	values = append(slices.Clip(values), "1")
	return values[min(turn, len(values)-1)]
}

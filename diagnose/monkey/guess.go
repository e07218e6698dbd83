package monkey

import (
	"slices"
	"strings"
)

// This file makes up requests for the routes that the program has registered, but that no reply leads to.
// For that, a monkey has to know where each router is mounted, and which values each wildcard may take.

const (
	maxMountPoints    = 4   // how many are kept for one router
	maxWildcardValues = 4   // how many values are kept, and how many are tried, for one wildcard's name
	maxWildcardLength = 199 // a longer text in a reply is not taken for an id
)

// A mountPoint says under which path prefix a server passes requests to a router.
type mountPoint struct{ server, prefix string }

// recordMountPoint records where the last router of the transaction t of r is mounted, if the path shows that.
func (x *exploration) recordMountPoint(r *Request, t *transaction) {
	if len(t.routers) == 0 || t.routers[len(t.routers)-1] == nil {
		return
	}
	point := mountPoint{server: r.Server}
	if t.route != nil && !t.route.isSubtree() {
		point.prefix = t.route.pattern().MountPrefix(r.Path)
	} else if prefix, ok := x.subtreePrefixes[r.Path]; ok && len(t.routers) > 1 {
		point.prefix = prefix // the guess at an outer router's subtree has led into this router
	} else {
		return
	}
	name := t.routers[len(t.routers)-1].name
	if known := x.mountPoints[name]; len(known) < maxMountPoints && !slices.Contains(known, point) {
		x.mountPoints[name] = append(known, point)
	}
}

// normalizeName gives "user_id", "user-id" and "UserID" the same spelling.
func normalizeName(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

// isIDName reports whether an input with the given name is likely to hold an id.
func isIDName(name string) bool { return strings.HasSuffix(normalizeName(name), "id") }

// recordWildcardValues records the values that the path of r has for the wildcards of route, which may be nil.
func (x *exploration) recordWildcardValues(r *Request, route *Route) {
	segments := strings.Split(r.Path, "/")
	for i, name := range route.wildcards(r.Path) {
		x.recordWildcardValue(name, segments[i])
	}
}

// recordWildcardValue records a value to try for the wildcards with the given name.
func (x *exploration) recordWildcardValue(name, value string) {
	if value == "" || len(value) > maxWildcardLength {
		return
	}
	name = normalizeName(name)
	if known := x.wildcardValues[name]; len(known) < maxWildcardValues && !slices.Contains(known, value) {
		x.wildcardValues[name] = append(known, value)
	}
}

// wildcardValue returns the value to give a wildcard in the given attempt, counted from 0. The guide's value
// comes first, then the values seen under the wildcard's name, then any other ids, and last "1".
func (m *monkey) wildcardValue(name string, attempt int) string {
	var values []string
	if value, ok := m.guide().valueFor(name); ok {
		values = append(values, value)
	}
	values = append(values, m.explored.wildcardValues[normalizeName(name)]...)
	if isIDName(name) {
		values = append(values, m.explored.wildcardValues["id"]...)
	}
	values = append(values, "1")
	return values[min(attempt, len(values)-1)]
}

// enqueueGuesses queues requests for the routes on which no request has succeeded yet, and for all subtrees,
// since a subtree may lead to another router. Guesses that have been queued before are ignored.
func (m *monkey) enqueueGuesses() {
	var roots []mountPoint
	for _, server := range m.session.instance.serverNames() {
		m.enqueue(&Request{Server: server, Method: "GET", Path: "/"})
		roots = append(roots, mountPoint{server: server})
	}
	for _, route := range m.campaign.findings.knownRoutes() {
		if route.outOfScope || m.explored.workingRoutes[route] && !route.isSubtree() {
			continue
		}
		m.enqueueGuessesFor(route, slices.Concat(m.explored.mountPoints[route.router], roots))
	}
}

// enqueueGuessesFor queues requests that would match route if its router were mounted at one of the points.
func (m *monkey) enqueueGuessesFor(route *Route, points []mountPoint) {
	methods := []string{"GET", "POST"}
	if method := route.pattern().Method(); method != "" {
		methods = []string{method}
	}
	for attempt := range maxWildcardValues {
		filled := route.pattern().Fill(func(name string) string { return m.wildcardValue(name, attempt) })
		for _, point := range points {
			path := point.prefix + filled
			if route.isSubtree() {
				m.explored.subtreePrefixes[path] = strings.TrimSuffix(path, "/")
			}
			for _, method := range methods {
				m.enqueue(&Request{Server: point.server, Method: method, Path: path})
			}
		}
	}
}

package monkey

import (
	"fmt"
	"iter"
	"net/url"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A router is one of an instance.
type router struct {
	name   string // the same in all instances
	routes map[string]*Route
}

// find returns the route of a pattern that has matched, or nil. Some routers add the request's method to one that has none.
func (r *router) find(pattern string) *Route {
	if r == nil {
		return nil
	} else if route := r.routes[pattern]; route != nil {
		return route
	}
	_, bare, _ := strings.Cut(pattern, " ")
	return r.routes[bare]
}

func (in *instance) register(e event) {
	address, pattern, file, line := e.field(0), e.field(1), e.field(2), e.number(3)
	r := in.routers[address]
	if r == nil {
		r = &router{name: fmt.Sprint(file, line, pattern), routes: make(map[string]*Route)}
		for _, other := range in.routers { // one function may fill several
			if strings.TrimRight(other.name, "+") == strings.TrimRight(r.name, "+") {
				r.name += "+"
			}
		}
		in.routers[address] = r
	}
	route := &Route{Pattern: pattern, Line: line, router: r.name, foreign: file == ""}
	if file != "" {
		route.File = in.binary.Source(file)
	}
	r.routes[pattern] = in.noteRoute(route)
}

// parts returns the method of the pattern, if it has one, and its path.
func (r *Route) parts() (method, path string) {
	if before, after, ok := strings.Cut(r.Pattern, " "); ok && !strings.Contains(before, "/") {
		method, path = before, after
	} else {
		path = r.Pattern
	}
	return method, path[max(0, strings.Index(path, "/")):] // after any host
}

// wildcard matches those of net/http, chi and gin.
var wildcard = lazy.Regexp(`\{([^{}:.]*)(?:[^{}]|\{[^{}]*\})*\}|[:*](\w*)`)

// isSubtree reports whether it takes all paths that start in some way.
func (r *Route) isSubtree() bool {
	_, path := r.parts()
	last := path[strings.LastIndex(path, "/")+1:]
	return last == "" || strings.HasSuffix(last, "...}") || strings.Contains(last, "*") && !strings.Contains(last, "{")
}

// fill returns a path that it would match.
func (r *Route) fill(value func(wildcard string) string) string {
	_, path := r.parts()
	return wildcard().ReplaceAllStringFunc(path, func(text string) string {
		if groups := wildcard().FindStringSubmatch(text); text != "{$}" && text != "*" {
			return url.PathEscape(value(groups[1] + groups[2]))
		}
		return ""
	})
}

// prefix returns what comes before its own part in a path that it has matched, as when its router is mounted there.
func (r *Route) prefix(path string) string {
	_, pattern := r.parts()
	segments, own := strings.Split(path, "/"), strings.Split(pattern, "/")
	if r.isSubtree() { // so it has matched at the first place where it can
		for i := range segments {
			if len(own) <= 2 || i+1 < len(segments) && segments[i+1] == own[1] {
				return strings.Join(segments[:i+1], "/")
			}
		}
		return ""
	}
	return strings.Join(segments[:max(0, len(segments)-len(own)+1)], "/")
}

// wildcards yields the index and the name of each segment of a path that has matched one. The route may be nil.
// A subtree leaves its handler to read the rest, and so any segment there with a digit counts.
func (r *Route) wildcards(path string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var own []string
		start := 0
		if r != nil {
			_, pattern := r.parts()
			own, start = strings.Split(pattern, "/"), strings.Count(r.prefix(path), "/")
		}
		for i, segment := range strings.Split(path, "/") {
			name, n := "", i-start
			if n >= 0 && n < len(own) && own[n] != "{$}" && wildcard().MatchString(own[n]) {
				groups := wildcard().FindStringSubmatch(own[n])
				name = groups[1] + groups[2]
			}
			if name == "" && isID(segment) && (r == nil || n < 0 || r.isSubtree() && n >= len(own)-1) {
				name = fmt.Sprint(i)
			}
			if name != "" && !yield(i, name) {
				return
			}
		}
	}
}

// isID reports whether a segment has a digit, and is no version.
func isID(segment string) bool {
	return strings.ContainsAny(segment, "0123456789") && (len(segment) > 2 || segment[0] != 'v')
}

// shape returns a path without the segments that look like ids.
func shape(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if isID(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

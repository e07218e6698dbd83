// Package routepattern relates the route patterns of net/http, chi and gin to the paths that they match.
//
// It does no matching itself, since the program's own router says which pattern a request has matched.
// It makes up a path for a pattern, and finds the wildcards and the mount prefix in a path that has matched.
package routepattern

import (
	"iter"
	"net/url"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A Pattern is what a route is registered with: an optional method, an optional host, and a path that may
// have wildcards. Examples are "GET /users/{id}", "/members/{id:[0-9]+}" and "POST /files/*rest".
type Pattern string

// wildcard matches {name}, {name...} and {name:regexp} of net/http and chi, and :name and *name of gin.
var wildcard = lazy.Regexp(`\{([^{}:.]*)(?:[^{}]|\{[^{}]*\})*\}|[:*](\w*)`)

// endOfPath looks like a wildcard, but tells net/http to match nothing after the slash before it.
const endOfPath = "{$}"

// wildcardName returns the name of the first wildcard in text, or "" if text has no named wildcard.
func wildcardName(text string) string {
	groups := wildcard().FindStringSubmatch(text)
	if groups == nil || text == endOfPath {
		return ""
	}
	return groups[1] + groups[2]
}

// split returns the pattern's method, which may be "", and its path without any host.
func (p Pattern) split() (method, path string) {
	method, path, found := strings.Cut(string(p), " ")
	if !found || strings.Contains(method, "/") {
		method = ""
		path = string(p)
	}
	return method, path[max(0, strings.Index(path, "/")):]
}

// Method returns the pattern's method, or "" if the pattern matches every method.
func (p Pattern) Method() string {
	method, _ := p.split()
	return method
}

// IsSubtree reports whether the pattern matches all paths below some prefix, as "/static/" and "/files/*" do.
func (p Pattern) IsSubtree() bool {
	_, path := p.split()
	last := path[strings.LastIndex(path, "/")+1:]
	hasStar := strings.Contains(last, "*") && !strings.Contains(last, "{") // a star in braces is part of a regexp
	return last == "" || strings.HasSuffix(last, "...}") || hasStar
}

// Fill returns an escaped path for the pattern, in which each wildcard has the value that valueOf gives
// for the wildcard's name. A bare * stays empty.
func (p Pattern) Fill(valueOf func(name string) string) string {
	_, path := p.split()
	return wildcard().ReplaceAllStringFunc(path, func(text string) string {
		if text == endOfPath || text == "*" {
			return ""
		}
		return url.PathEscape(valueOf(wildcardName(text)))
	})
}

// MountPrefix takes a path that has matched the pattern, and returns the part that the pattern does not
// account for. For "/orders/{id}" and "/api/orders/7" that is "/api", where the pattern's router is mounted.
func (p Pattern) MountPrefix(path string) string {
	_, patternPath := p.split()
	patternSegments := strings.Split(patternPath, "/")
	segments := strings.Split(path, "/")
	if !p.IsSubtree() {
		return strings.Join(segments[:max(0, len(segments)-len(patternSegments)+1)], "/")
	}
	// A subtree matches any number of segments, so take the first place where the pattern's first segment fits.
	for i := range segments {
		if len(patternSegments) <= 2 || i+1 < len(segments) && segments[i+1] == patternSegments[1] {
			return strings.Join(segments[:i+1], "/")
		}
	}
	return ""
}

// Wildcards takes a path that has matched the pattern, and yields the index and the name of each variable
// segment. The index is into strings.Split(path, "/").
//
// The pattern says nothing about the segments in the mount prefix and below a subtree, and the empty pattern
// says nothing about any segment. Such a segment is variable if it looks like an id, and is named by its index.
func (p Pattern) Wildcards(path string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var patternSegments []string
		prefixLength := 0
		if p != "" {
			_, patternPath := p.split()
			patternSegments = strings.Split(patternPath, "/")
			prefixLength = strings.Count(p.MountPrefix(path), "/")
		}
		for i, segment := range strings.Split(path, "/") {
			name := ""
			inPattern := i - prefixLength
			if inPattern >= 0 && inPattern < len(patternSegments) {
				name = wildcardName(patternSegments[inPattern])
			}
			// The pattern's segment 0 is the empty text before its first slash, where the prefix ends.
			undescribed := p == "" || inPattern <= 0 || p.IsSubtree() && inPattern >= len(patternSegments)-1
			if name == "" && undescribed && looksLikeID(segment) {
				name = strconv.Itoa(i)
			}
			if name != "" && !yield(i, name) {
				return
			}
		}
	}
}

// looksLikeID reports whether a path segment has a digit, and is not a version such as "v2".
func looksLikeID(segment string) bool {
	return strings.ContainsAny(segment, "0123456789") && (len(segment) > 2 || segment[0] != 'v')
}

// Shape replaces each segment of a path that looks like an id with "*", so that "/users/7" and "/users/8"
// have the same shape. It stands in for the pattern of a path whose route is unknown.
func Shape(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if looksLikeID(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

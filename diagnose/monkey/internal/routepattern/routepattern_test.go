package routepattern

import (
	"maps"
	"strings"
	"testing"
)

func TestPatternsOfEachRouterAreUnderstood(t *testing.T) {
	for _, test := range []struct {
		pattern   Pattern
		method    string
		isSubtree bool
		filled    string // each wildcard has its name in upper case
	}{
		{"GET /users/{id}", "GET", false, "/users/ID"},
		{"GET example.invalid/{$}", "GET", false, "/"},
		{"/static/", "", true, "/static/"},
		{"/files/{rest...}", "", true, "/files/REST"},
		{"PUT /years/{year:[0-9]{4}}/{word:a*}", "PUT", false, "/years/YEAR/WORD"},
		{"/hand/*", "", true, "/hand/"},
		{"POST /users/:name/*action", "POST", true, "/users/NAME/ACTION"},
	} {
		p := test.pattern
		if got := p.Method(); got != test.method {
			t.Errorf("%s: the method is %q, want %q", p, got, test.method)
		}
		if got := p.IsSubtree(); got != test.isSubtree {
			t.Errorf("%s: IsSubtree is %t, want %t", p, got, test.isSubtree)
		}
		if got := p.Fill(strings.ToUpper); got != test.filled {
			t.Errorf("%s: Fill gives %s, want %s", p, got, test.filled)
		}
	}
}

func TestMatchedPathShowsItsPrefixAndWildcards(t *testing.T) {
	for _, test := range []struct {
		pattern      Pattern
		path, prefix string
		wildcards    map[int]string
	}{
		{"GET /orders/{id}", "/orders/new", "", map[int]string{2: "id"}},
		{"GET /orders/{id}", "/api/v2/orders/7", "/api/v2", map[int]string{4: "id"}},
		{"GET /orders", "/teams/42/api/orders", "/teams/42/api", map[int]string{2: "2"}},
		{"GET /orders", "/teams/42/orders", "/teams/42", map[int]string{2: "2"}},
		{"GET /top10", "/top10", "", nil},
		{"/files/", "/api/files/a/7", "/api", map[int]string{4: "4"}},
		{"", "/v1/users/7", "", map[int]string{3: "3"}},
	} {
		if got := test.pattern.MountPrefix(test.path); got != test.prefix {
			t.Errorf("%s in %q: the prefix is %q, want %q", test.path, test.pattern, got, test.prefix)
		}
		if got := maps.Collect(test.pattern.Wildcards(test.path)); !maps.Equal(got, test.wildcards) {
			t.Errorf("%s in %q: the wildcards are %v, want %v", test.path, test.pattern, got, test.wildcards)
		}
	}
}

func TestShapeHidesIDsButNotVersions(t *testing.T) {
	if got, want := Shape("/v2/users/7/posts/a1b2"), "/v2/users/*/posts/*"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

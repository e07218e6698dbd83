package monkey

import (
	"strings"
	"testing"
)

func TestInvalidRequestsChangeOneInputEach(t *testing.T) {
	s := offlineSession(Guide{})
	s.options["page"] = []string{"last"}
	m := newMonkey(t.Context(), s.campaign, inducerInput, 0)
	m.session = s
	requests := m.invalidRequests(&endpoint{
		request: &Request{
			Method: "POST",
			Path:   "/items/7",
			Fields: []Field{{inQuery, "page", "1"}, {inHeader, "X-CSRF-Token", "t"}},
			JSON:   `{"a":{"n":1}}`,
		},
		result: &transaction{route: &Route{Pattern: "POST /items/{id}"}},
	})

	got := make(map[string]string) // by the fault's detail
	for _, r := range requests {
		got[r.Fault.Detail] = r.pathAndQuery() + " " + r.JSON
		if strings.Contains(r.Fault.Detail, "CSRF") {
			t.Errorf("a request has changed a credential: %s", r.Fault.Detail)
		}
	}
	for detail, want := range map[string]string{
		`query "page" is missing`:           `/items/7 {"a":{"n":1}}`,
		`query "page" is negative`:          `/items/7?page=-1 {"a":{"n":1}}`,
		`query "page" is its option "last"`: `/items/7?page=last {"a":{"n":1}}`,
		`path "id" is a space`:              `/items/%20?page=1 {"a":{"n":1}}`,
		`the body is null`:                  `/items/7?page=1 null`,
		`member "a" is an empty list`:       `/items/7?page=1 {"a":[]}`,
		`member "a.n" is null`:              `/items/7?page=1 {"a":{"n":null}}`,
		`member "a.n" is a fraction`:        `/items/7?page=1 {"a":{"n":0.5}}`,
		`member "a.n" is a letter`:          "", // a number stays a number
	} {
		if got[detail] != want {
			t.Errorf("%s: got %q, want %q", detail, got[detail], want)
		}
	}
}

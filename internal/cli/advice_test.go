package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestAdviceFitsTheSearch(t *testing.T) {
	plum := &api.Query{Text: "plum"}
	line := api.Line{File: "main.go", Line: 7}
	for _, test := range []struct {
		search         failedSearch
		want, unwanted string
	}{
		{failedSearch{query: plum, sites: 3, packages: 1}, `"plum" was not found at 3 sites in 1 package. Try:`, "within"},
		{failedSearch{query: plum, timeout: time.Second}, "within 1s", "unmute"},
		{failedSearch{query: plum, muted: true}, "'unmute'", "without -w"},
		{failedSearch{query: plum, launched: true, scoped: true}, "-i, to ignore case", "--scope"},
		{failedSearch{query: &api.Query{Text: "plum", IgnoreCase: true}}, "starting the program with --scope", "-i,"},
		{failedSearch{query: &api.Query{At: line}}, "main.go:7 was not reached", "Try"},
	} {
		got := test.search.advice()
		if !strings.Contains(got, test.want) || strings.Contains(got, test.unwanted) {
			t.Errorf("want %q and not %q in:\n%s", test.want, test.unwanted, got)
		}
	}
}

package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

func TestAdviceSaysOnlyWhatIsTrue(t *testing.T) {
	now := time.Now()
	plum := &api.Query{Text: "plum"}
	place := api.Place{File: "/app/main.go", Line: 7}
	absent := new(api.WhereResult)
	flooded := &api.WhereResult{Gaps: []string{"A flood has overwritten entries."}}
	shown := &api.WhereResult{Answers: []api.Answer{{Place: place, Time: now}}}
	written := func(a api.Answer) *api.WhereResult {
		return &api.WhereResult{Answers: []api.Answer{a}, Output: &api.Output{Time: now}}
	}
	inData := &api.WhereResult{Answers: []api.Answer{{Place: place, Kind: api.KindData, Near: true}}}
	near := func(text string, when time.Time) *api.WhereResult {
		return &api.WhereResult{
			Answers:    []api.Answer{{Place: place, Time: when, Near: true}},
			Difference: []api.Edit{{Asked: "plum", Shown: text}},
		}
	}
	var commands []api.UnsearchedChild
	for i := range 200 {
		commands = append(commands, api.UnsearchedChild{Path: fmt.Sprintf("/bin/c%d\a", i), Reason: "no probes"})
	}
	failure := &api.Exit{Code: 3}
	lasting := func(d time.Duration) recordstore.Run { return recordstore.Run{Started: now, Ended: now.Add(d)} }
	tests := lasting(time.Second)
	tests.Test = true

	for name, test := range map[string]struct {
		search         failedSearch
		want, unwanted string
	}{
		"no record":     {failedSearch{query: plum, sites: 3, packages: 1}, "at 3 sites in 1 package.\n  Try a shorter piece", "shown"},
		"scoped":        {failedSearch{query: plum, scoped: true}, "a shorter piece", "--scope"},
		"a line":        {failedSearch{query: &api.Query{At: api.Line{File: "main.go", Line: 7}}}, "main.go:7 was not reached", "Try"},
		"absent":        {failedSearch{query: plum, result: absent, exit: &api.Exit{}, muted: true}, "did not show it", "Try"},
		"gaps":          {failedSearch{query: plum, result: flooded, exit: &api.Exit{}}, "A flood", "did not show"},
		"timeout":       {failedSearch{query: plum, result: absent, timeout: time.Second}, "a longer --timeout", "shorter"},
		"earlier":       {failedSearch{query: plum, result: shown, began: now.Add(time.Second), muted: true}, "before this search began", "unmute"},
		"another form":  {failedSearch{query: plum, result: written(api.Answer{}), unprobed: 1}, "together only on the screen", "Try"},
		"the line":      {failedSearch{query: &api.Query{Text: "-a b"}, result: shown}, "/app/main.go:7. For more, run: rtsearch where -e '-a b'", "before"},
		"muted":         {failedSearch{query: plum, result: shown, muted: true}, "'unmute'", "colours"},
		"near":          {failedSearch{query: plum, result: near("plumb", now)}, `nearest text is "plumb", from /app/main.go:7`, "-i,"},
		"another case":  {failedSearch{query: plum, result: near("Plum", now)}, "-i, to ignore case", "shorter"},
		"in the source": {failedSearch{query: plum, result: near("plum", time.Time{})}, "in the source, at /app/main.go:7", "-i,"},
		"only read":     {failedSearch{query: plum, result: near("plum", now)}, "but it is in a value that the program has made or read", "nearest"},
		"in a file":     {failedSearch{query: plum, result: inData}, "but it is in a file that the program reads", "source"},
		"only gaps":     {failedSearch{query: plum, result: flooded}, "A flood", "Try"},
		"in memory":     {failedSearch{query: plum, result: shown}, "--exact", "--scope"},
		"outside":       {failedSearch{query: plum, result: written(api.Answer{Outside: true})}, "--scope", "--exact"},
		"a library's":   {failedSearch{query: plum, result: written(api.Answer{Kind: api.KindWritten})}, "--scope", "--exact"},
		"early failure": {failedSearch{query: plum, result: absent, exit: failure, run: lasting(time.Second)}, "start-up: it ended with exit code 3 after 1s", "Try"},
		"many children": {failedSearch{query: plum, unsearched: commands}, "and 195 more, which could not be searched: no probes.", "\a"},
		"failing tests": {failedSearch{query: plum, result: absent, exit: failure, run: tests}, "did not show", "start-up"},
		"Ctrl-C":        {failedSearch{query: plum, exit: &api.Exit{Code: 130}, run: lasting(time.Second)}, "a shorter piece", "start-up"},
		"caught Ctrl-C": {failedSearch{query: plum, exit: failure, run: lasting(time.Second), interrupted: true}, "a shorter piece", "start-up"},
		"second copy":   {failedSearch{query: plum, exit: failure, run: lasting(time.Second), joinable: []string{"shop"}}, "shop is running already", "--name"},
		"third copy":    {failedSearch{query: plum, exit: failure, run: lasting(time.Second), joinable: []string{"a", "b"}}, "give --name", "--exact"},
		"another tool":  {failedSearch{query: plum, exit: &api.Exit{}, run: lasting(time.Second), joinable: []string{"shop"}}, "a shorter piece", "shop"},
		"a pattern":     {failedSearch{query: &api.Query{Text: "Elapsed.*Cover"}, result: absent}, "Try -E", "shorter"},
		"with -E":       {failedSearch{query: &api.Query{Text: "Elapsed.*Cover", Regexp: true}}, "a shorter piece", "-E"},
		"punctuation":   {failedSearch{query: &api.Query{Text: "[warn] a | b (costs $3)..."}, result: absent}, "not shown it", "-E"},
		"late failure":  {failedSearch{query: plum, result: absent, exit: failure, run: lasting(time.Minute)}, "did not show", "start-up"},
	} {
		got := test.search.advice()
		if !strings.Contains(got, test.want) || strings.Contains(got, test.unwanted) {
			t.Errorf("%s: want %q and not %q in:\n%s", name, test.want, test.unwanted, got)
		}
	}
}

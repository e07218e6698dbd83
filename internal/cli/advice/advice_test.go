package advice

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/shell"
)

func TestAdviceSaysOnlyWhatIsTrue(t *testing.T) {
	t.Setenv(shell.GitBashVariable, "MINGW64") // for the same quotes on each system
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
		search         Miss
		want, unwanted string
	}{
		"no record":     {Miss{Query: plum, Sites: 3, Packages: 1}, "at 3 sites in 1 package.\n  Try a shorter piece", "shown"},
		"scoped":        {Miss{Query: plum, Scoped: true}, "a shorter piece", "--scope"},
		"a line":        {Miss{Query: &api.Query{At: api.Line{File: "main.go", Line: 7}}}, "main.go:7 was not reached", "Try"},
		"absent":        {Miss{Query: plum, Result: absent, Exit: &api.Exit{}, Muted: true}, "did not show it", "Try"},
		"gaps":          {Miss{Query: plum, Result: flooded, Exit: &api.Exit{}}, "A flood", "did not show"},
		"timeout":       {Miss{Query: plum, Result: absent, Timeout: time.Second}, "a longer --timeout", "shorter"},
		"earlier":       {Miss{Query: plum, Result: shown, Began: now.Add(time.Second), Muted: true}, "before this search began", "unmute"},
		"another form":  {Miss{Query: plum, Result: written(api.Answer{}), Unprobed: 1}, "together only on the screen", "Try"},
		"the line":      {Miss{Query: &api.Query{Text: "-a b"}, Result: shown}, "/app/main.go:7. For more, run: rtsearch where -e '-a b'", "before"},
		"muted":         {Miss{Query: plum, Result: shown, Muted: true}, "'unmute'", "colours"},
		"near":          {Miss{Query: plum, Result: near("plumb", now)}, `nearest text is "plumb", from /app/main.go:7`, "-i,"},
		"another case":  {Miss{Query: plum, Result: near("Plum", now)}, "-i, to ignore case", "shorter"},
		"in the source": {Miss{Query: plum, Result: near("plum", time.Time{})}, "in the source, at /app/main.go:7", "-i,"},
		"only read":     {Miss{Query: plum, Result: near("plum", now)}, "but it is in a value that the program has made or read", "nearest"},
		"in a file":     {Miss{Query: plum, Result: inData}, "but it is in a file that the program reads", "source"},
		"only gaps":     {Miss{Query: plum, Result: flooded}, "A flood", "Try"},
		"in memory":     {Miss{Query: plum, Result: shown}, "--exact", "--scope"},
		"outside":       {Miss{Query: plum, Result: written(api.Answer{Outside: true})}, "--scope", "--exact"},
		"a library's":   {Miss{Query: plum, Result: written(api.Answer{Kind: api.KindWritten})}, "--scope", "--exact"},
		"early failure": {Miss{Query: plum, Result: absent, Exit: failure, Run: lasting(time.Second)}, "start-up: it ended with exit code 3 after 1s", "Try"},
		"many children": {Miss{Query: plum, Unsearched: commands}, "and 195 more, which could not be searched: no probes.", "\a"},
		"failing tests": {Miss{Query: plum, Result: absent, Exit: failure, Run: tests}, "did not show", "start-up"},
		"Ctrl-C":        {Miss{Query: plum, Exit: &api.Exit{Code: instrument.InterruptCode}, Run: lasting(time.Second)}, "a shorter piece", "start-up"},
		"caught Ctrl-C": {Miss{Query: plum, Exit: failure, Run: lasting(time.Second), Interrupted: true}, "a shorter piece", "start-up"},
		"second copy":   {Miss{Query: plum, Exit: failure, Run: lasting(time.Second), Joinable: []string{"shop"}}, "shop is running already", "--name"},
		"third copy":    {Miss{Query: plum, Exit: failure, Run: lasting(time.Second), Joinable: []string{"a", "b"}}, "give --name", "--exact"},
		"another tool":  {Miss{Query: plum, Exit: &api.Exit{}, Run: lasting(time.Second), Joinable: []string{"shop"}}, "a shorter piece", "shop"},
		"a pattern":     {Miss{Query: &api.Query{Text: "Elapsed.*Cover"}, Result: absent}, "Try -E", "shorter"},
		"with -E":       {Miss{Query: &api.Query{Text: "Elapsed.*Cover", Regexp: true}}, "a shorter piece", "-E"},
		"punctuation":   {Miss{Query: &api.Query{Text: "[warn] a | b (costs $3)..."}, Result: absent}, "not shown it", "-E"},
		"an agent":      {Miss{Query: plum, Result: near("Plum", now), Unprobed: 1, Dir: "/app", ForAgent: true}, "main.go:7.\n  The tool where says more.\n  Try ignoreCase", "rtsearch"},
		"late failure":  {Miss{Query: plum, Result: absent, Exit: failure, Run: lasting(time.Minute)}, "did not show", "start-up"},
	} {
		got := test.search.String()
		if !strings.Contains(got, test.want) || strings.Contains(got, test.unwanted) {
			t.Errorf("%s: want %q and not %q in:\n%s", name, test.want, test.unwanted, got)
		}
	}
}

package mutate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestSQLHasOneSetOfMutantsWhereverItComesFrom(t *testing.T) {
	t.Parallel()
	report := sharedSubject(t, "configured").run(Config{Operators: []site.Operator{"sql"}})
	var got []string
	for _, m := range report.Mutants {
		got = append(got, fmt.Sprintf("%d %d %s: %s", m.Line, len(m.Commands), m.Detail, m.Status))
	}
	slices.Sort(got)

	// Each mutant has its line, the number of commands that it replaces, its detail and its status.
	want := []string{
		"13 0 DELETE becomes DEETE: killed",
		"19 1 SELECT becomes SEECT: not-covered", // this command has the process id, so it is never sent again
		"19 2 SELECT becomes SEECT: killed",
		"19 2 id = ? becomes id <> ?: killed",
		"19 2 id = ? is dropped: killed",
		"19 2 id becomes name: killed",
		"19 2 name becomes sold: killed",
		"19 2 sold = ? becomes sold <> ?: killed",
		"19 2 sold = ? is dropped: survived",
		"19 2 sold becomes id: killed",
		"26 0 SELECT becomes SEECT: killed",
		"26 0 id > %d becomes id >= %d: killed",
		"26 0 id > %d is dropped: killed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the mutants are\n%s", strings.Join(got, "\n"))
	}
}

package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

func TestTheRecordWithTheBestAnswerIsChosen(t *testing.T) {
	now := time.Now()
	results := map[string]*api.WhereResult{
		"none":    {},
		"source":  {Answers: []api.Answer{{Near: true}}},
		"near":    {Answers: []api.Answer{{Near: true, Time: now}}, Output: &api.Output{}},
		"exact":   {Answers: []api.Answer{{Time: now}}},
		"written": {Answers: []api.Answer{{Time: now}}, Output: &api.Output{}},
	}
	for _, test := range []struct {
		runs, chosen, lacking, others string
		asked                         int
	}{
		{"none none2", "none", "none2", "", 2},
		{"none source source2", "source", "none source2", "", 3},
		{"source near near2", "near", "source near2", "", 3},
		{"near exact exact2", "exact", "near", "exact2", 3},
		{"exact none written written2", "written", "none", "exact written2", 3},
	} {
		var runs []recordstore.Run
		for name := range strings.FieldsSeq(test.runs) {
			runs = append(runs, recordstore.Run{Config: recordstore.Config{Name: name}, Path: strings.TrimSuffix(name, "2")})
		}
		asked := 0
		report, _, err := askRuns(runs, "plum", func(path, _ string) (*api.WhereResult, error) {
			asked++
			return results[path], nil
		})
		if err != nil {
			t.Fatal(err)
		}
		got := []string{report.Run.Name, strings.Join(report.Lacking, " "), strings.Join(report.Unasked, " ")}
		if want := []string{test.chosen, test.lacking, test.others}; !slices.Equal(got, want) || asked != test.asked {
			t.Errorf("%s: got %q after asking %d, want %q after asking %d", test.runs, got, asked, want, test.asked)
		}
	}
}

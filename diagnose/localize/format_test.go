package localize_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/diagnose/localize/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// No command of rtsearch reads a ranking, but other programs do. So this test decodes a stored ranking into
// the types of this package, and checks that writing it gives the same bytes: no field may be lost, renamed or
// changed. The files testdata/version*.jsonl were written by earlier releases, and must never change.
func TestStoredRankingOpensWhole(t *testing.T) {
	stored, err := os.ReadFile(fmt.Sprintf("testdata/version%d.jsonl", localize.FormatVersion))
	if err != nil {
		t.Fatal(err)
	}
	ranking, err := readRanking(string(stored))
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	report.Write(render.NewJSON(&written), ranking, 0)
	if written.String() != string(stored) {
		t.Errorf("the ranking is written as\n%s", &written)
	}
	if err := ranking.WriteHTML(io.Discard); err != nil {
		t.Error(err)
	}
}

// readRanking decodes what "rtsearch localize --json" has written.
func readRanking(stored string) (*localize.Report, error) {
	r := new(localize.Report) // the header's keys are the names of its fields
	add := func(event jsonl.Event) (err error) {
		switch event.Kind {
		case "warning":
			var warning jsonl.Warning
			err = event.Decode(&warning)
			r.Warnings = append(r.Warnings, warning.Message)
		case "test":
			test := new(localize.Test)
			err = event.Decode(test)
			r.Tests = append(r.Tests, test)
		case "suspect":
			suspect := new(localize.Suspect)
			err = event.Decode(suspect)
			if suspect.Kind == localize.Column {
				r.Columns = append(r.Columns, suspect)
			} else {
				r.Suspects = append(r.Suspects, suspect)
			}
		}
		return err
	}
	format := jsonl.Format{Command: "localize", Version: localize.FormatVersion}
	_, err := format.Read(strings.NewReader(stored), r, add)
	return r, err
}

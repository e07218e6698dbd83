package instrument_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// The program in testdata/recorded describes its "// want" comments.
func TestProbesAddToTheRecord(t *testing.T) {
	testenv.SkipIfShort(t)
	const dir = "testdata/recorded"
	src, err := os.ReadFile(dir + "/main.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, optimize := range []bool{false, true} {
		t.Run(fmt.Sprintf("optimize=%t", optimize), func(t *testing.T) {
			binary, err := instrument.Build(t.Context(), ".", instrument.Options{Dir: dir, Optimize: optimize})
			if err != nil {
				t.Fatal(err)
			}
			defer binary.Close()
			path := startRecord(t)
			outputLines(t, dir, binary.Path)
			r, err := recordfile.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			added := describeByLine(r)
			for i, line := range strings.Split(string(src), "\n") {
				_, want, _ := strings.Cut(line, " // want ")
				if got := strings.Join(added[i+1], " "); got != want {
					t.Errorf("line %d adds %q, want %q", i+1, got, want)
				}
			}
		})
	}
}

// describeByLine returns the entries that probes have added to a record, in the form of "// want" comments.
func describeByLine(r *recordfile.Record) map[int][]string {
	added := make(map[int][]string)
	add := func(line int, kind string, what any) { added[line] = append(added[line], fmt.Sprint(kind, ":", what)) }
	var identities []uint64 // of the errors, in the order in which they first appear
	for i := range r.Entries {
		e := &r.Entries[i]
		table := r.Program(e).Table
		switch e.Kind {
		case record.Value:
			add(table.Site(site.ID(e.ID)).Line, "value", e.Text)
		case record.Constants:
			for n := range e.Detail {
				constant := table.Site(site.ID(e.ID + n))
				add(constant.Line, "const", constant.Value)
			}
		case record.Error:
			if !slices.Contains(identities, e.Detail) {
				identities = append(identities, e.Detail)
			}
			add(table.ErrorSite(site.ID(e.ID)).Line, "error", 1+slices.Index(identities, e.Detail))
		case record.ErrorText:
			add(r.Stack(e)[0].Line, "text", 1+slices.Index(identities, e.Detail))
		}
	}
	return added
}

package trace_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// The files testdata/version*.jsonl were written by earlier releases, and must never change.

// readStored returns a stored trace, and the route that it holds.
func readStored(t *testing.T, path string) (stored string, route *trace.Route) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	route, err = trace.Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return string(data), route
}

func TestEveryVersionOpens(t *testing.T) {
	for version := 1; version <= trace.FormatVersion; version++ {
		t.Run(fmt.Sprint("version", version), func(t *testing.T) {
			_, route := readStored(t, fmt.Sprintf("testdata/version%d.jsonl", version))
			if len(route.Steps) != 2 {
				t.Fatalf("the route has %d steps, want 2", len(route.Steps))
			}
			s := route.Steps[1]
			for _, field := range []struct{ name, got, want string }{
				{"query", trace.FormatQuery(route.Query), `-i "a"`},
				{"expression", s.Expr, "fmt.Print(s)"},
				{"hook", s.Via, "fmt.Print"},
				{"value", s.Exact(), "A\xff"},
				{"count", s.DescribeCount(), "2 times, on goroutine 1"},
				{"frame", fmt.Sprint(s.Stack[0]), "{main.main /app/main.go 8 false}"},
				{"source", s.Source.Lines[2], "\t\tfmt.Print(s)"},
				{"year", fmt.Sprint(s.Time.Year()), "2026"},
			} {
				if field.got != field.want {
					t.Errorf("the %s is %q, want %q", field.name, field.got, field.want)
				}
			}
		})
	}
}

// A trace that is read and written again must have the same bytes: no field may be lost, renamed or changed.
func TestStoredTracesOpenWhole(t *testing.T) {
	paths, err := filepath.Glob(fmt.Sprintf("testdata/version%d*.jsonl", trace.FormatVersion))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there is no stored trace of the current version; the error is %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stored, route := readStored(t, path)
			var written strings.Builder
			out := render.NewJSON(&written)
			out.Emit(trace.HeaderEvent(route.Query))
			report.Write(out, route, report.Full)
			// JSON has two spellings for U+FFFD. Package json escapes it only when it replaces an invalid byte.
			want := strings.ReplaceAll(routeEvents(stored), `\ufffd`, "\ufffd")
			if written.String() != want {
				t.Errorf("the trace is written as\n%s\nwant\n%s", &written, want)
			}
			if err := route.WriteHTML(io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
}

// routeEvents returns a stored trace without the events that only report the progress and the end of its run.
func routeEvents(stored string) string {
	var kept strings.Builder
	for line := range strings.Lines(stored) {
		if !strings.HasPrefix(line, `{"event":"seen"`) && !strings.HasPrefix(line, `{"event":"exit"`) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

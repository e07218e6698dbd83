package trace_test

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/trace"
)

// The files in testdata were written by released code, and must never change.
func TestEveryVersionOpens(t *testing.T) {
	for version := 1; version <= trace.FormatVersion; version++ {
		f, err := os.Open(fmt.Sprintf("testdata/version%d.jsonl", version))
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		route, err := trace.Read(f)
		if err != nil || len(route.Steps) != 2 {
			t.Fatalf("version %d gives %+v, %v", version, route, err)
		}
		s := route.Steps[1]
		got := fmt.Sprint(trace.FormatQuery(route.Query), " ", s.Expr, " ", s.Via, " ", strconv.Quote(s.Exact()), " ", s.DescribeCount(), " ", s.Stack[0], " ", s.Source.Lines[2], " ", s.Time.Year())
		if want := `-i "a" fmt.Print(s) fmt.Print "A\xff" 2 times, on goroutine 1 {main.main /app/main.go 8 false} 		fmt.Print(s) 2026`; got != want {
			t.Errorf("version %d gives\n%s, want\n%s", version, got, want)
		}
	}
}

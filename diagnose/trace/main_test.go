package trace_test

import (
	"context"
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// binaries has the programs of testdata that have been built, by name. The tests share them,
// and so run one at a time.
var binaries = make(map[string]*instrument.Binary)

func TestMain(m *testing.M) {
	instrument.Intercept()
	code := m.Run()
	for _, binary := range binaries {
		binary.Close()
	}
	os.Exit(code)
}

// probedBinary returns a program of testdata, which it builds on the first call.
func probedBinary(t *testing.T, name string) *instrument.Binary {
	t.Helper()
	testenv.SkipIfShort(t)
	if binaries[name] == nil {
		binary, err := instrument.Build(context.Background(), "./"+name, instrument.Options{Dir: "testdata", Optimize: true})
		if err != nil {
			t.Fatal(err)
		}
		binaries[name] = binary
	}
	return binaries[name]
}

// runTrace traces a program for a query. Any warning fails the test.
func runTrace(t *testing.T, q query.Query, config trace.Config) (*trace.Route, trace.Exit) {
	t.Helper()
	compiled, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	config.Query = compiled
	route, exit, err := trace.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	if len(route.Warnings) > 0 {
		t.Errorf("the warnings are %q", route.Warnings)
	}
	return route, exit
}

package trace_test

import (
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func build(t *testing.T, name string) *instrument.Binary {
	t.Helper()
	binary, err := instrument.Build(t.Context(), "./"+name, instrument.Options{Dir: "testdata", Optimize: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(binary.Close)
	return binary
}

// run traces a program, which has to give no warning.
func run(t *testing.T, q query.Query, config trace.Config) (*trace.Route, trace.Exit) {
	t.Helper()
	var err error
	if config.Query, err = query.Compile(q); err != nil {
		t.Fatal(err)
	}
	route, exit, err := trace.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	} else if len(route.Warnings) > 0 {
		t.Errorf("the warnings are %q", route.Warnings)
	}
	return route, exit
}

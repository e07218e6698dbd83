//go:build unix

// The test in this file traces "fig 42" through the programs of testdata/libraries, which use real third-party libraries.
// A "// want" comment there names the function of each match that a hook has on its line. Probes are not compared.

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/trace"
)

func TestHooksOfLibraries(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	module, err := filepath.Abs("testdata/libraries")
	must(t, err)
	for name, wantOutside := range map[string][]string{
		"fiber": nil,
		"grpc":  {"encodeGrpcMessage"}, // the server sends a status after its handler has returned
		"pgx":   nil,
	} {
		t.Run(name, func(t *testing.T) {
			variables := []string{"MODULE=" + module}
			if name == "pgx" {
				variables = append(variables, startPostgreSQL(t)...)
			}
			byLine := make(map[int][]string)
			var outside []string
			for _, s := range runForEvents[trace.Step](t, variables, "match", `cd "$MODULE" && rtsearch trace --json 'fig 42' ./`+name) {
				functions := slices.Repeat([]string{rt.BaseName(s.Via)}, int(s.Count))
				switch {
				case s.Outside:
					outside = append(outside, functions...)
				case s.Via != "":
					byLine[s.Line] = append(byLine[s.Line], functions...)
				}
			}
			if !slices.Equal(outside, wantOutside) {
				t.Errorf("the matches with no frame in scope are in %q, want %q", outside, wantOutside)
			}
			for i, text := range strings.Split(readFile(t, module, name, "main.go"), "\n") {
				var want []string
				if _, comment, ok := strings.Cut(text, "// want "); ok {
					want = strings.Split(comment, "; ")
				}
				if got := byLine[i+1]; !slices.Equal(got, want) {
					t.Errorf("line %d: got %q, want %q", i+1, got, want)
				}
			}
		})
	}
}

package rewrite

import (
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// scannerSource calls a function through the field step. Each test case adds
// declarations, which may open the field. Package maywrite says what a closed field is.
const scannerSource = `package main

type scanner struct{ step func([]byte) }

var foreign func([]byte)

func state(b []byte) { println(b[0]) }

func scan(s *scanner, b []byte) { s.step = state; s.step(b) }

func main() {}
`

func TestCallThroughAFieldIsMarkedUnlessTheFieldIsClosed(t *testing.T) {
	for _, test := range []struct {
		name, more string
		open       bool
	}{
		{"alone", "", false},
		{"given a literal", "func f(s *scanner) { s.step = func([]byte) {} }", false},
		{"called on a copy", "func g() scanner { return scanner{state} }; func f() { defer g().step(nil) }", false},
		{"assigned", "func f(s *scanner) { s.step = foreign }", true},
		{"initialised", "var s = scanner{foreign}", true},
		{"pointed to", "func f(s *scanner) *func([]byte) { return &s.step }", true},
		{"handed on", "func f(s *scanner) { foreign = s.step }", true},
		{"handed on from a copy", "func g() scanner { return scanner{state} }; func f() { foreign = g().step }", true},
		{"converted", "type other struct{ step func([]byte) }; var s = scanner(other{foreign})", true},
		{"converted from a generic type",
			"type other[F any] struct{ step F }; func f[F any](v F) other[F] { return other[F]{v} }", true},
		{"made as a type parameter", "func f[T ~struct{ step func([]byte) }]() T { return T{foreign} }", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "main.go")
			if err := os.WriteFile(path, []byte(scannerSource+test.more), 0o666); err != nil {
				t.Fatal(err)
			}
			result, err := Package(Config{Path: "main", Files: []string{path}, Sizes: types.SizesFor("gc", runtime.GOARCH)})
			if err != nil {
				t.Fatal(err)
			}
			// If the field is open, a mark follows the call in scan. Another mark starts
			// the function state, which code out of scope may then call.
			for _, function := range []string{"func scan(", "func state("} {
				_, rest, found := strings.Cut(string(result.Sources[path]), function)
				line, _, _ := strings.Cut(rest, "\n")
				if !found || strings.Contains(line, "MayHaveWritten") != test.open {
					t.Errorf("want a mark: %v, got %s%s", test.open, function, line)
				}
			}
		})
	}
}

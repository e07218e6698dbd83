package hook

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rtsearch/rtsearch/instrument/site"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden applies all hooks to the excerpts of libraries in testdata/*.txtar. The first line of an archive
// is the package's import path. Its file in.go is the input, and out.go and warnings are the results.
// To accept a change, run:
//
//	go test ./instrument/internal/hook -run Golden -update
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no golden files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			archive := txtar.Parse(want)
			pkg, _, _ := strings.Cut(string(archive.Comment), "\n")
			input := archive.Files[0]
			sources := map[string][]byte{input.Name: input.Data}
			_, misfits := Build{GoVersion: "go1.26.1", GOOS: "linux", Sets: allSets}.Apply(pkg, sources)
			var warnings []byte
			for _, m := range misfits {
				warnings = append(warnings, m.String()+"\n"...)
			}
			archive.Files = []txtar.File{input, {Name: "out.go", Data: sources[input.Name]}, {Name: "warnings", Data: warnings}}
			got := txtar.Format(archive)
			if *update {
				if err := os.WriteFile(path, got, 0o666); err != nil {
					t.Fatal(err)
				}
			} else if string(got) != string(want) {
				t.Errorf("the output has changed; if that is intended, run with -update\n%s", got)
			}
		})
	}
}

func TestMisfitSaysWhyAndWhichGroupIsIncomplete(t *testing.T) {
	for _, test := range []struct {
		pkg, src, name string
		reason         Reason
		set            site.HookSet
	}{
		{"log", "func (l *Logger) output() { l.out.Write(*buf) }", "(*Logger).output", fits, 0},
		{"log", "func (l *Logger) output() { l.sink.Write(*buf) }", "(*Logger).output", PlaceGone, 0},
		{"log", "func (l Logger) output() { l.out.Write(*buf) }", "(*Logger).output", NoDeclaration, 0},
		{"net/url", "func (Values) Get(name string) {}", "Values.Get", fits, 0}, // the hook does not use the receiver
		{"net/url", "func (v Values) Get() {}", "Values.Get", ParametersChanged, site.MonkeyHooks},
		{"net/url", "func (v Values) Get(_ string) {}", "Values.Get", ParametersChanged, site.MonkeyHooks},
		{"testing", "type common interface{}", "common", NoDeclaration, site.CoverHooks},
	} {
		sources := map[string][]byte{"p.go": []byte("package p\n" + test.src)}
		changed, misfits := Build{GoVersion: "go1.26.1", Sets: allSets}.Apply(test.pkg, sources)
		var got Misfit
		for _, m := range misfits {
			if m.Name == test.name {
				got = m
			}
		}
		if got.Reason != test.reason || got.Set != test.set {
			t.Errorf("%s: got reason %d in groups %b, want %d in %b", test.src, got.Reason, got.Set, test.reason, test.set)
		}
		if (len(changed) == 1) != (test.reason == fits) {
			t.Errorf("%s: the changed files are %q", test.src, changed)
		}
	}
}

func TestCompileFailureNamesTheVersionsOfALibrary(t *testing.T) {
	b := Build{GoVersion: "go1.26.1", Sets: site.MonkeyHooks}
	cause := errors.New("undefined: x")
	if got, want := b.CompileFailure("net/url", cause).String(), "package net/url has no hooks: undefined: x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	m := b.CompileFailure("github.com/go-chi/chi/v5", cause)
	if m.Reason != DoesNotCompile || m.Set != site.MonkeyHooks || !strings.Contains(m.String(), "known to fit v5.0.0 to v5.") {
		t.Errorf("got reason %d in groups %b: %s", m.Reason, m.Set, m)
	}
}

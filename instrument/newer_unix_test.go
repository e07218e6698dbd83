//go:build unix

package instrument_test

// These tests stand in for a future release of Go. A script makes the go command
// report another version, and an overlay alters the source of the standard library.

import (
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// buildWithFutureGo builds a program with a toolchain in which a text is replaced in one file of the standard library.
func buildWithFutureGo(t *testing.T, program, file, old, replacement string) (warnings []string, _ error) {
	t.Helper()
	testenv.SkipIfShort(t)
	goCommand, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(build.Default.GOROOT, "toolchain@") {
		t.Skip("an overlay cannot replace the files of a toolchain in the module cache")
	}
	original := filepath.Join(build.Default.GOROOT, "src", file)
	src, err := os.ReadFile(original)
	if err != nil || !strings.Contains(string(src), old) {
		t.Fatalf("%s does not have %q: %v", original, old, err)
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: "altered.txt"}})
	const script = `#!/bin/sh
[ "$1" = env ] || exec '%[1]s' "$@"
'%[1]s' "$@" | sed 's/"GOVERSION": "[^"]*"/"GOVERSION": "go1.99.0"/'
`
	dir := instrument.WriteModule(t, map[string]string{
		"main.go": program, "overlay.json": string(overlay), "altered.txt": strings.Replace(string(src), old, replacement, 1),
		"bin/go": fmt.Sprintf(script, goCommand),
	})
	if err := os.Chmod(filepath.Join(dir, "bin", "go"), 0o777); err != nil {
		t.Fatal(err)
	}
	env := environ.With(nil, "PATH="+filepath.Join(dir, "bin")+":"+os.Getenv("PATH"), "GOFLAGS=-overlay=overlay.json")
	series, err := instrument.BuildSeries(t.Context(), []string{"."}, instrument.Options{Dir: dir, Env: env})
	if err != nil {
		return nil, err
	}
	defer series.Close()
	return series.Warnings(), nil
}

const adviceOnFutureGo = `this rtsearch knows Go only up to go1\.\d+, and the toolchain is go1\.99\.0; ` +
	`set GOTOOLCHAIN=go1\.\d+(\.|rc)\d+, or install a newer rtsearch$`

func expectLines(t *testing.T, got []string, patterns ...string) {
	t.Helper()
	want := regexp.MustCompile("^" + strings.Join(patterns, "\n"))
	if !want.MatchString(strings.Join(got, "\n")) {
		t.Errorf("got %q, want a match of %q", got, want)
	}
}

const parsingProgram = "package main\n\nimport \"strconv\"\n\nfunc main() { println(strconv.Quote(\"fig\")) }\n"

func TestANewerGoThatFitsGetsNoWarning(t *testing.T) {
	warnings, err := buildWithFutureGo(t, parsingProgram, "strconv/quote.go", "package strconv\n", "package strconv // anew\n")
	if err != nil || len(warnings) > 0 {
		t.Errorf("got %v, and the warnings %q", err, warnings)
	}
}

func TestAHookThatDoesNotFitANewerGoIsLeftOut(t *testing.T) {
	file := "strconv/number.go"
	if _, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", file)); err != nil {
		t.Skip("this release of Go declares NumError elsewhere")
	}
	for altered, reason := range map[string]string{
		"func (*NumError) Error() string { var e NumError":                             "its parameters have changed",
		"func (e *NumError) Error() (s string) { if e == nil { type e int; return s }": "it does not compile",
	} {
		warnings, err := buildWithFutureGo(t, parsingProgram, file, "func (e *NumError) Error() string {", altered)
		if err != nil {
			t.Fatal(err)
		}
		expectLines(t, warnings, `the hook on strconv\.\(\*NumError\)\.Error does not fit go1\.99\.0.*: `+reason, adviceOnFutureGo)
	}
}

func TestARuntimeThatDoesNotFitFailsTheBuild(t *testing.T) {
	_, err := buildWithFutureGo(t, printingProgram, "runtime/proc.go", "newg.parentGoid = ", "(*newg).parentGoid = ")
	expectLines(t, []string{fmt.Sprint(err)}, `cannot build: the hook on runtime\.newproc1 is needed, but .*; `+adviceOnFutureGo)
}

func TestANewLayoutOfMapsFailsTheBuild(t *testing.T) {
	_, err := buildWithFutureGo(t, printingProgram, "internal/runtime/maps/map.go", "\tdirLen int\n", "\t_ int\n\tdirLen int\n")
	expectLines(t, []string{fmt.Sprint(err)}, `cannot build: the layout of internal/runtime/maps\.Map has changed; `+adviceOnFutureGo)
}

package answer_test

import (
	"context"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/source"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var long = flag.Bool("long", false, "also make the builds that take minutes")

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A run is a recorded run of a copy of a program in testdata.
type run struct{ dir, record string }

// copyProgram copies a program, for a run that is yet to be made.
func copyProgram(t *testing.T, name string) run {
	testenv.SkipIfShort(t)
	temp, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := run{dir: filepath.Join(temp, name), record: filepath.Join(temp, "record")}
	must(t, os.CopyFS(r.dir, os.DirFS(filepath.Join("testdata", name))))
	return r
}

// useCRLF ends the lines of all files as Git does on Windows.
func (r run) useCRLF(t *testing.T) {
	must(t, filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.WriteFile(path, []byte(strings.Join(source.ReadLines(path), "\r\n")+"\r\n"), 0o666)
	}))
}

// recordRun builds a copy of a program and runs it to its end, with further variables in its environment.
func recordRun(t *testing.T, name string, options instrument.Options, env []string, args ...string) run {
	r := copyProgram(t, name)
	r.buildAndRun(t, options, env, args...)
	return r
}

func (r run) buildAndRun(t *testing.T, options instrument.Options, env []string, args ...string) {
	options.Dir = r.dir
	binary, err := instrument.Build(t.Context(), ".", options)
	must(t, err)
	defer binary.Close()
	if warnings := binary.Table.Warnings(); len(warnings) > 0 {
		t.Fatal(warnings)
	}
	must(t, recordfile.Create(r.record))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // in case it hangs
	defer cancel()
	cmd := exec.CommandContext(ctx, binary.Path, args...)
	cmd.Dir = r.dir
	cmd.Env = append(append(cmd.Environ(), env...), record.Variable+"="+r.record)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
}

func (r run) where(t *testing.T, text string) *answer.Result {
	t.Helper()
	result, err := answer.Where(r.record, text)
	must(t, err)
	return result
}

// first returns the first answer for a text.
func (r run) first(t *testing.T, text string) answer.Answer {
	t.Helper()
	answers := r.where(t, text).Answers
	if len(answers) == 0 {
		t.Fatalf("%q has no answer", text)
	}
	return answers[0]
}

// checkPlace fails the test unless a place is the line that want describes, as "FILE:a part of the line".
func (r run) checkPlace(t *testing.T, got answer.Place, want string) {
	t.Helper()
	file, part, _ := strings.Cut(want, ":")
	lines := source.ReadLines(got.File)
	if got.File != filepath.Join(r.dir, file) || got.Line < 1 || got.Line > len(lines) || !strings.Contains(lines[got.Line-1], part) {
		t.Errorf("got %s:%d (%s), want %s", filepath.Base(got.File), got.Line, strings.TrimSpace(got.Excerpt), want)
	}
}

//go:build linux || darwin

package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument"
)

var built *instrument.Binary

var buildSubject = sync.OnceValue(func() (err error) {
	built, err = instrument.Build(context.Background(), ".", instrument.Options{Dir: "testdata/subject", Optimize: true, Kind: instrument.Explain})
	if err != nil {
		return err
	}
	return CheckHooks(built)
})

func TestMain(m *testing.M) {
	instrument.Intercept()
	code := m.Run()
	if built != nil {
		built.Close()
	}
	os.Exit(code)
}

// A world is a folder with a module in it, and files outside the module.
type world struct {
	*testing.T
	dir, module, outside string
	config               Config
}

// inBothModes runs a test with all that the kernel offers, and with the hooks alone.
func inBothModes(t *testing.T, test func(*world)) {
	for name, hooksOnly := range map[string]bool{"kernel": false, "hooks": true} {
		t.Run(name, func(t *testing.T) { test(newWorld(t, hooksOnly)) })
	}
}

func newWorld(t *testing.T, hooksOnly bool) *world {
	if err := buildSubject(); err != nil {
		t.Fatal(err)
	}
	dir := realPath(t.TempDir())
	w := &world{T: t, dir: dir, module: dir + "/module", outside: dir + "/outside", config: Config{hooksOnly: hooksOnly}}
	for _, name := range []string{"module/go.mod", "module/notes", "module/cmd/data/a", "module/.git/HEAD", "outside/file", "outside/dir/inner"} {
		w.create(name, "old")
	}
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) create(name, text string) {
	path := filepath.Join(w.dir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o777))
	w.must(os.WriteFile(path, []byte(text), 0o666))
}

// acquire returns a box of a new sandbox.
func (w *world) acquire() *Box {
	s, err := New(w.Context(), w.config)
	w.must(err)
	w.Cleanup(s.Close)
	b, err := s.Acquire()
	w.must(err)
	return b
}

// start starts a command in a box, as the diagnose commands do.
func (w *world) start(b *Box, cmd *exec.Cmd) *child.Process {
	w.Helper()
	process, err := child.Start(cmd, child.Options{Start: b.Start})
	w.must(err)
	w.Cleanup(process.Close)
	return process
}

// run has the subject do some steps in module/cmd, and returns its line for each.
func (w *world) run(b *Box, steps ...string) []string {
	w.Helper()
	var output bytes.Buffer
	cmd := exec.Command(built.Path, steps...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.module+"/cmd", &output, &output
	cmd.Env = append(os.Environ(), "OUT="+w.outside, "SUBJECT="+built.Path)
	exit := w.start(b, cmd).Wait()
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	if exit.Code != 0 || len(lines) != len(steps) {
		w.Fatalf("%q: %v\n%s", steps, exit, &output)
	}
	return lines
}

// expect takes pairs of a step and how its line starts. None of the steps may be refused.
func (w *world) expect(b *Box, pairs ...string) {
	w.Helper()
	var steps []string
	for i := 0; i < len(pairs); i += 2 {
		steps = append(steps, pairs[i])
	}
	before := b.RefusalCount()
	for i, line := range w.run(b, steps...) {
		if !strings.HasPrefix(line, pairs[2*i+1]) {
			w.Errorf("%s: got %q, want %q", steps[i], line, pairs[2*i+1])
		}
	}
	if refusals := b.RefusalsSince(before); refusals != nil {
		w.Errorf("%q: refused %v", steps, refusals)
	}
}

// expectRefusal checks that a step fails, and that the box has a refusal with a flag for it.
func (w *world) expectRefusal(b *Box, step, flag string) {
	w.Helper()
	before := b.RefusalCount()
	line := w.run(b, step)[0]
	refusals := b.RefusalsSince(before)
	if !strings.HasPrefix(line, "failed") || len(refusals) == 0 || refusals[0].Flag != flag {
		w.Errorf("%s: got %q and the refusals %#v, want one with the flag %q", step, line, refusals, flag)
	}
}

// keepsFiles fails the test if any file of the world has changed by its end.
func (w *world) keepsFiles() {
	before := w.describeFiles()
	w.Cleanup(func() {
		if after := w.describeFiles(); after != before {
			w.Errorf("the files were\n%s\nand are\n%s", before, after)
		}
	})
}

func (w *world) describeFiles() string {
	var text strings.Builder
	w.must(filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&text, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return text.String()
}

package sandbox

// Most tests here run testdata/subject in a box. That program performs each of its arguments as an action,
// such as "write|PATH", and prints a line for each. In an action, $OUT is a folder outside the program's module.

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// subjectOptions build testdata/subject with the sandbox's hooks.
var subjectOptions = instrument.Options{Dir: "testdata/subject", Optimize: true, Kind: instrument.Explain}

// subject is the binary that all tests share. It is nil until buildSubject has been called.
var subject *instrument.Binary

var buildSubject = sync.OnceValue(func() (err error) {
	subject, err = instrument.Build(context.Background(), ".", subjectOptions)
	if err != nil {
		return err
	}
	return CheckHooks(subject)
})

func TestMain(m *testing.M) {
	instrument.Intercept()
	code := m.Run()
	if subject != nil {
		subject.Close()
	}
	os.Exit(code)
}

// A fixture is a test with a temporary folder that stands for the user's files. Each file holds the text "old":
//
//	module/go.mod
//	module/notes
//	module/.git/HEAD
//	module/cmd/data/a    programs run in module/cmd
//	outside/file         outside is $OUT
//	outside/dir/inner
type fixture struct {
	*testing.T
	dir     string
	module  string
	outside string
	config  Config // for the sandboxes that newBox makes
}

// newFixture returns a fixture whose boxes use all that the kernel offers.
func newFixture(t *testing.T) *fixture {
	testenv.SkipIfShort(t)
	if err := buildSubject(); err != nil {
		t.Fatal(err)
	}
	return newFiles(t)
}

// newFiles is like newFixture, for a test that does not run the subject.
func newFiles(t *testing.T) *fixture {
	dir := realPath(t.TempDir())
	f := &fixture{T: t, dir: dir, module: filepath.Join(dir, "module"), outside: filepath.Join(dir, "outside")}
	for _, name := range []string{
		"module/go.mod", "module/notes", "module/.git/HEAD", "module/cmd/data/a", "outside/file", "outside/dir/inner",
	} {
		f.createFile(name, "old")
	}
	return f
}

// withKernelAndWithHooks runs a test twice: with all that the kernel offers, and with the hooks alone.
func withKernelAndWithHooks(t *testing.T, test func(*fixture)) {
	if runtime.GOOS == "linux" { // elsewhere there are only the hooks
		t.Run("kernel", func(t *testing.T) { test(newFixture(t)) })
	}
	t.Run("hooks", func(t *testing.T) {
		f := newFixture(t)
		f.config.hooksOnly = true
		test(f)
	})
}

// must ends the test if err is not nil.
func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// createFile creates a file in the fixture's folder, with any folders above the file.
func (f *fixture) createFile(name, text string) {
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o777))
	f.must(os.WriteFile(path, []byte(text), 0o666))
}

// expectFile checks the contents of a real file in the fixture's folder.
func (f *fixture) expectFile(name, want string) {
	f.Helper()
	got, err := os.ReadFile(filepath.Join(f.dir, name))
	if string(got) != want {
		f.Errorf("%s holds %q, want %q; the error is %v", name, got, want, err)
	}
}

// newBox returns a box of a new sandbox.
func (f *fixture) newBox() *Box {
	s, err := New(f.Context(), f.config)
	f.must(err)
	f.Cleanup(s.Close)
	b, err := s.Acquire()
	f.must(err)
	return b
}

// newSupervisedBox is like newBox, but skips the test if the box does not see the system calls of its programs.
func (f *fixture) newSupervisedBox() *Box {
	b := f.newBox()
	if !b.confiner.supervises() {
		f.Skip("this system has no seccomp notifications")
	}
	return b
}

// start starts a command in a box, as the diagnose commands do.
func (f *fixture) start(b *Box, cmd *exec.Cmd) *child.Process {
	f.Helper()
	process, err := child.Start(cmd, child.Options{Start: b.Start})
	f.must(err)
	f.Cleanup(process.Close)
	return process
}

// run has the subject perform some actions in module/cmd, and returns the line that it prints for each.
func (f *fixture) run(b *Box, actions ...string) []string {
	f.Helper()
	var output bytes.Buffer
	cmd := exec.Command(subject.Path, actions...)
	cmd.Dir = f.module + "/cmd"
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.Env = append(os.Environ(), "OUT="+f.outside, "SUBJECT="+subject.Path)
	exit := f.start(b, cmd).Wait()
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	if exit.Code != 0 || len(lines) != len(actions) {
		f.Fatalf("%q: %v\n%s", actions, exit, &output)
	}
	return lines
}

// A step is an action for the subject, and the text with which its line of output has to start.
type step struct{ action, want string }

func succeeds(action string) step     { return step{action, "ok"} }
func fails(action string) step        { return step{action, "failed"} }
func prints(action, want string) step { return step{action, want} }

// expectOutput has one process perform the steps, and checks the line that it prints for each.
func (f *fixture) expectOutput(b *Box, steps ...step) {
	f.Helper()
	var actions []string
	for _, s := range steps {
		actions = append(actions, s.action)
	}
	for i, line := range f.run(b, actions...) {
		if !strings.HasPrefix(line, steps[i].want) {
			f.Errorf("%s: got %q, want %q", steps[i].action, line, steps[i].want)
		}
	}
}

// expect is like expectOutput, and also checks that the box refuses nothing.
func (f *fixture) expect(b *Box, steps ...step) {
	f.Helper()
	before := b.RefusalCount()
	f.expectOutput(b, steps...)
	if refusals := b.RefusalsSince(before); refusals != nil {
		f.Errorf("%q: refused %v", steps, refusals)
	}
}

// expectRefusal checks that an action fails, and that the box's first refusal for it names the given flag.
func (f *fixture) expectRefusal(b *Box, action, flag string) {
	f.Helper()
	before := b.RefusalCount()
	f.expectOutput(b, fails(action))
	refusals := b.RefusalsSince(before)
	if len(refusals) == 0 || refusals[0].Flag != flag {
		f.Errorf("%s: the refusals are %#v, want one with the flag %q", action, refusals, flag)
	}
}

// expectNoChangeToFiles makes the test fail at its end if any real file of the fixture has changed since the call.
func (f *fixture) expectNoChangeToFiles() {
	before := f.describeFiles()
	f.Cleanup(func() {
		if after := f.describeFiles(); after != before {
			f.Errorf("the files were\n%s\nand are\n%s", before, after)
		}
	})
}

// describeFiles returns a line for each file in the fixture's folder, with its mode, size and time.
func (f *fixture) describeFiles() string {
	var text strings.Builder
	err := filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&text, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	})
	f.must(err)
	return text.String()
}

//go:build linux

package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A shell runs commands in a folder. With no env, they inherit the test's.
type shell struct {
	*testing.T
	dir string
	env []string
}

// run runs a command that has to succeed, and returns its standard output. The shell's own PATH finds the command.
func (s shell) run(command ...string) string {
	s.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(s.Context(), "env", command...)
	cmd.Dir = s.dir
	cmd.Env = s.env
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, output, &stderr)
	}
	return string(output)
}

// expect is like run, and also checks that the output matches a pattern.
func (s shell) expect(pattern string, command ...string) string {
	s.Helper()
	output := s.run(command...)
	if !regexp.MustCompile(pattern).MatchString(output) {
		s.Errorf("%s: want %q, got:\n%s", strings.Join(command, " "), pattern, output)
	}
	return output
}

// A user has an empty home folder, and no rtsearch. Only Go's caches are this machine's, to save time.
type user struct {
	shell
	path []string
}

func newUser(t *testing.T) user {
	// The path of t.TempDir may be too long for the sockets that programs make below it.
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	u := user{shell: shell{T: t, dir: home}}
	goEnv := strings.Split(u.run("go", "env", "GOCACHE", "GOMODCACHE"), "\n")
	u.env = []string{"HOME=" + home, "TMPDIR=" + home, "XDG_RUNTIME_DIR=" + home, "LC_ALL=C.UTF-8", "GOCACHE=" + goEnv[0], "GOMODCACHE=" + goEnv[1]}
	return u.withPath(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, "rtsearch"))
		return err == nil
	})...)
}

// withPath returns a user who has more folders at the start of the PATH.
func (u user) withPath(folders ...string) user {
	u.path = slices.Concat(folders, u.path)
	u.env = slices.Concat(u.env, []string{"PATH=" + strings.Join(u.path, ":")})
	return u
}

// search checks the version of the rtsearch on the PATH, and uses find and where on a module of the user's.
func (u user) search() {
	u.Helper()
	u.expect(`^rtsearch v`+version+` `, "rtsearch", "version")
	u.dir = filepath.Join(u.dir, "tides")
	if err := os.CopyFS(u.dir, os.DirFS("testdata/tides")); err != nil {
		u.Fatal(err)
	}
	u.expect(`main.go:15:9: match in main.forecast`, "rtsearch", "find", "Dover: high")
	u.expect(`(?m)^harbours.txt:2: `, "rtsearch", "where", "Felixstowe", ".")
}

// readManual checks that a man page has no fault, has each command that the help lists, and keeps a backslash.
func (u user) readManual(page string) {
	u.Helper()
	const format = `zcat "$0" | groff -man -Tutf8 -rLL=200n -P-cbou -ww `
	u.expect(`^$`, "sh", "-c", format+"-z 2>&1", page)
	text := u.expect(`find -iE 'order #\\d\+'(?s:.*)-i, --ignore-case\s+ignore case`, "sh", "-c", format, page)
	_, commands, _ := strings.Cut(u.run("rtsearch", "--help"), "Available Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for line := range strings.Lines(commands) {
		name := strings.Fields(line)[0]
		if name != "help" && !strings.Contains(text, "\nRTSEARCH "+strings.ToUpper(name)+"\n") {
			u.Errorf("the man page has no section on %s", name)
		}
	}
}

// complete checks that a script for bash completes a flag.
func (u user) complete(script string) {
	u.Helper()
	const press = `source /usr/share/bash-completion/bash_completion; source "$0"
		COMP_LINE='rtsearch find --ign' COMP_POINT=19 COMP_WORDS=(rtsearch find --ign) COMP_CWORD=2
		__start_rtsearch; echo "${COMPREPLY[@]}"`
	u.expect(`^--ignore-case\n$`, "bash", "-c", press, script)
}

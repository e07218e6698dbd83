package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var mutated = []string{"github.com/spf13/cobra@v1.10.2", "github.com/google/uuid@v1.6.0"}

// These tests fail with no mutant: cobra's panics for root, and backlite's hangs now and then.
const unreliable = "^(TestFailGenFishCompletionFile|TestDispatcher_Stop)$"

// A module is a copy that can be edited.
type module struct {
	name, original, dir string
}

func (b *bench) download(version string) *module {
	var found struct{ Dir string }
	check(json.Unmarshal([]byte(run(command(b.scratch, "go", "mod", "download", "-json", version))), &found))
	return b.copy(version, found.Dir)
}

func (b *bench) copy(name, original string) *module {
	m := &module{name, original, filepath.Join(must(os.MkdirTemp(b.scratch, "")), "module")}
	m.edit("", nil)
	return m
}

// edit makes the copy anew, with some edits in one file.
func (m *module) edit(path string, edits []site.Edit) {
	check(os.RemoveAll(m.dir))
	check(os.CopyFS(m.dir, os.DirFS(m.original)))
	if file := filepath.Join(m.dir, path); len(edits) > 0 {
		check(os.WriteFile(file, site.Apply(must(os.ReadFile(file)), edits), 0o666))
	}
}

// touch has the next build compile the root package.
func (m *module) touch() {
	name := run(m.command("go", "list", "-f", "{{.Name}}"))
	check(os.WriteFile(filepath.Join(m.dir, "touched.go"), fmt.Appendf(nil, "package %s\n\nconst Touched = %d\n", name, time.Now().UnixNano()), 0o666))
}

func (m *module) command(args ...string) *exec.Cmd {
	cmd := command(m.dir, args...)
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-buildvcs=false -skip="+unreliable)
	return cmd
}

// mutate returns the results of that command, and how long it has taken.
func (m *module) mutate(flags ...string) (*mutate.Report, time.Duration) {
	start := time.Now()
	output := run(m.command(append([]string{*rtsearch, "mutate", "--json", "--fresh", "--cache", filepath.Dir(m.dir)}, flags...)...))
	took := time.Since(start)
	report := must(mutate.Read(strings.NewReader(output)))
	for _, warning := range report.Warnings {
		log.Printf("%s: %s", m.name, warning)
	}
	return report, took
}

// test returns what go test makes of the copy.
func (m *module) test() mutate.Status {
	const limited = `sh -c 'ulimit -d 4000000; exec "$0" "$@"'` // or a mutant could take the machine's memory
	output, err := m.command("go", "test", "-vet=off", "-failfast", "-count=1", "-timeout=5s", "-exec="+limited, "./...").CombinedOutput()
	switch {
	case err == nil:
		return mutate.Survived
	case bytes.Contains(output, []byte("[build failed]")), bytes.Contains(output, []byte("[setup failed]")):
		return "does not compile"
	case bytes.Contains(output, []byte("panic: test timed out")):
		return mutate.TimedOut
	}
	return mutate.Killed
}

// mutate compares that command with making each edit, and running go test.
func (b *bench) mutate() {
	var differences []string
	heading("Module", "Mutants", "Killed", "Timed out", "Survived", "Not covered", "Same verdict", "Edit and go test", "mutate -p 1", "Ratio")
	for _, version := range mutated {
		m := b.download(version)
		m.test()
		m.mutate("--list") // both have their libraries built
		m.touch()
		report, ours := m.mutate("-p", "1", "--sample", fmt.Sprint(*sample))
		var theirs time.Duration
		same := 0
		for _, mutant := range report.Mutants {
			m.edit(mutant.Path, mutant.Edits)
			start := time.Now()
			status := m.test()
			if theirs += time.Since(start); status == mutant.Status || status == mutate.Survived && mutant.Status == mutate.NotCovered {
				same++
			} else {
				differences = append(differences, fmt.Sprintf("%s:%d, %s %s: %s; as an edit: %s", mutant.Path, mutant.Line, mutant.Operator, mutant.ID, mutant.Verdict(), status))
			}
		}
		n, tally := len(report.Mutants), mutate.Count(report.Mutants)
		row(version, n, tally.Killed, tally.TimedOut, tally.Survived, tally.NotCovered, same, theirs/time.Duration(n), ours/time.Duration(n), ratio(theirs, ours))
	}
	fmt.Printf("\n%s\n", strings.Join(differences, "\n"))
}

// gremlins compares mutate with that tool, on the operators that it has by default. Both use all cores.
func (b *bench) gremlins() {
	install := command(b.scratch, "go", "install", "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0")
	install.Env = append(install.Environ(), "GOBIN="+b.scratch)
	run(install)
	heading("Module", "Gremlins tried", "Each", "mutate tried", "Each", "Ratio")
	for _, version := range mutated {
		m := b.download(version)
		run(m.command("go", "test", "-cover", "./..."))
		m.mutate("--list")
		m.touch()
		report, ours := m.mutate("--operators", "negation,boundary,arithmetic")
		tally := mutate.Count(report.Mutants)
		tried := tally.Judged() - tally.NotCovered
		// Its time-out is a multiple of a run that compiles little, and by default ends most mutants during their build.
		theirs := timed(m.command(b.path("gremlins"), "unleash", "--timeout-coefficient", "10", "--workers", fmt.Sprint(runtime.NumCPU()), "--output", b.path("gremlins.json")))
		var results struct {
			Files []struct{ Mutations []struct{ Status string } }
		}
		check(json.Unmarshal(must(os.ReadFile(b.path("gremlins.json"))), &results))
		statuses, n := make(map[string]int), 0
		for _, file := range results.Files {
			for _, mutation := range file.Mutations {
				if statuses[mutation.Status]++; !slices.Contains([]string{"NOT COVERED", "SKIPPED"}, mutation.Status) {
					n++
				}
			}
		}
		log.Printf("%s: gremlins has %v, and mutate %+v", version, statuses, tally)
		theirs, ours = theirs/time.Duration(n), ours/time.Duration(tried)
		row(version, n, theirs, tried, ours, ratio(theirs, ours))
	}
}

// Command bench measures what rtsearch costs, and prints Markdown tables. Where there is a
// baseline, such as a build with no probes, it is measured in the same run.
//
//	go run ./test/bench [flags] [SECTION...]
//
// Run it in the repository's root, on an idle machine. With no arguments it runs every
// section. docs/figures.md explains the figures.
//
// Each section is in the file of the same name. The other files are shared: command.go
// builds and runs commands, subject.go talks to a running program, caddy.go puts load on
// Caddy, module.go edits a copy of a Go module, compare.go takes measurements, and table.go
// prints them. A subject is a program or module that is measured. The subjects that were
// written for this command are in the folder subjects, in modules of their own.
//
// Any failure panics, so that deferred calls still remove the temporary files.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	rtsearch      = flag.String("rtsearch", "", "the `command` to measure; by default it is built from this tree")
	rounds        = flag.Int("rounds", 31, "how often each variant of a workload takes its turn")
	absentText    = flag.String("text", "sloe-42", "the absent `text` that the workloads are searched for")
	absentPattern = flag.String("pattern", `sloe-\d{2}|order [a-z]+ failed`, "the absent `pattern`")
	sampleSize    = flag.Int("sample", 300, "how many mutants of each module the section mutate also tries as real edits")
	noCaddy       = flag.Bool("nocaddy", false, "leave Caddy out of the sections probes and record")
)

// A section is a group of measurements that can be chosen on the command line.
type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"probes", (*bench).probes},
	{"record", (*bench).record},
	{"scale", (*bench).scale},
	{"matches", (*bench).matches},
	{"rewrite", (*bench).rewrite},
	{"example", (*bench).example},
	{"builds", (*bench).builds},
	{"localize", (*bench).localize},
	{"mutate", (*bench).mutate},
	{"gremlins", (*bench).gremlins},
	{"study", (*bench).study},
	{"monkey", (*bench).monkey},
}

// A bench holds what the sections of one run share.
type bench struct {
	rootDir     string          // the repository's root
	subjectsDir string          // test/bench/subjects
	tempDir     string          // removed when the run ends
	built       map[string]bool // the names of the binaries that buildOnce has put in tempDir
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("bench: there is no section %q; choose among %s", name, strings.Join(names, ", "))
		}
	}
	b := &bench{rootDir: must(os.Getwd()), built: make(map[string]bool)}
	b.subjectsDir = filepath.Join(b.rootDir, "test", "bench", "subjects")
	if _, err := os.Stat(b.subjectsDir); err != nil {
		log.Fatal("bench: run this in the repository's root")
	}
	b.tempDir = must(os.MkdirTemp("", "rtsearch-bench-"))
	defer os.RemoveAll(b.tempDir)
	check(os.Setenv("XDG_RUNTIME_DIR", b.tempDir)) // so that the records are removed too
	check(os.Setenv("TMPDIR", b.tempDir))          // so that they push none of the user's records out
	if *rtsearch == "" {
		*rtsearch = b.tempPath("rtsearch")
		run(command(b.rootDir, "go", "build", "-o", *rtsearch, "./cmd/rtsearch"))
	}
	machine := fmt.Sprint(runtime.NumCPU(), " cores")
	if model := processorModel(); model != "" {
		machine += " of " + model
	}
	fmt.Printf("%s, %s\n", run(command(b.rootDir, "go", "version")), machine)
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			s.run(b)
		}
	}
}

// processorModel returns the processor's name, or "" if the system does not give it.
// It does not use procfs.FS.CPUInfo, because that method compiles only for Linux.
func processorModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		key, value, _ := strings.Cut(line, ":")
		if strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// tempPath returns the path of a file in the run's temporary folder.
func (b *bench) tempPath(name string) string { return filepath.Join(b.tempDir, name) }

// check panics if err is not nil.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// must returns v, and panics if err is not nil.
func must[T any](v T, err error) T {
	check(err)
	return v
}

// Command bench measures what rtsearch costs, always beside a baseline in the same run.
//
//	go run ./test/bench [flags] [SECTION...]
//
// Run it in the repository's root, on an idle machine. docs/figures.md explains the figures.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

var (
	rtsearch = flag.String("rtsearch", "", "the `command` to measure; by default it is built from this tree")
	rounds   = flag.Int("rounds", 31, "how often each variant of a workload takes its turn")
	literal  = flag.String("text", "sloe-42", "the absent `text` that the workloads are searched for")
	pattern  = flag.String("pattern", `sloe-\d{2}|order [a-z]+ failed`, "the absent `pattern`")
	sample   = flag.Int("sample", 300, "how many mutants of each module the section mutate also tries as real edits")
	noCaddy  = flag.Bool("nocaddy", false, "leave Caddy out of the section probes")
)

type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"probes", (*bench).probes},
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

// A bench is one run of the command. Whatever fails panics, so that it still cleans up.
type bench struct {
	root, subjects, scratch string
	built                   map[string]bool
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
	b := &bench{root: must(os.Getwd()), built: make(map[string]bool)}
	b.subjects = filepath.Join(b.root, "test", "bench", "subjects")
	if _, err := os.Stat(b.subjects); err != nil {
		log.Fatal("bench: run this in the repository's root")
	}
	b.scratch = must(os.MkdirTemp("", "rtsearch-bench-"))
	defer os.RemoveAll(b.scratch)
	if *rtsearch == "" {
		*rtsearch = b.path("rtsearch")
		run(command(b.root, "go", "build", "-o", *rtsearch, "./cmd/rtsearch"))
	}
	fmt.Printf("%s, %d cores%s\n", run(command(b.root, "go", "version")), runtime.NumCPU(), processor())
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			s.run(b)
		}
	}
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // which only Linux has
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return " of " + strings.TrimSpace(value)
		}
	}
	return ""
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// build runs a command that takes -o, once, and returns the binary that it has made of a subject.
func (b *bench) build(name, subject string, tool ...string) string {
	if !b.built[name] {
		log.Printf("building %s", name)
		run(command(b.subjects, slices.Concat(tool, []string{"-o", b.path(name), subject})...))
		b.built[name] = true
	}
	return b.path(name)
}

func scoped(patterns ...string) []string {
	tool := []string{*rtsearch, "build"}
	for _, p := range patterns {
		tool = append(tool, "--scope", p)
	}
	return tool
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	return cmd
}

// run returns the output of a command that has to succeed, with no warning.
func run(cmd *exec.Cmd) string {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "warning:") {
		log.Panicf("%v: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func timed(cmd *exec.Cmd) time.Duration {
	start := time.Now()
	run(cmd)
	return time.Since(start)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// builds compares find on Caddy's own module with a build as dlv debug makes it. Each
// side has a cache of its own, and is timed until the program has printed its version.
func (b *bench) builds() {
	module, debug := b.path("caddy-module"), b.path("caddy-debug")
	source := run(command(b.subjects, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/caddyserver/caddy/v2"))
	check(os.CopyFS(module, os.DirFS(source)))
	check(os.WriteFile(filepath.Join(module, "cmd/caddy/main.go"), must(os.ReadFile(filepath.Join(b.subjects, "caddy/main.go"))), 0o666))
	run(command(module, "go", "list", "-deps", "./cmd/caddy")) // which downloads

	cached := func(cache string, args ...string) *exec.Cmd {
		cmd := command(module, args...)
		cmd.Env = append(cmd.Environ(), "GOCACHE="+b.path(cache), "XDG_CACHE_HOME="+b.path(cache+"-home"))
		return cmd
	}
	plain := func() time.Duration {
		return timed(cached("plain", "go", "build", "-gcflags=all=-N -l", "-o", debug, "./cmd/caddy")) + timed(command(module, debug, "version"))
	}
	find := func() time.Duration {
		return timed(cached("find", *rtsearch, "find", "--all", "-E", `^\(devel\)$|^unknown$`, "./cmd/caddy", "--", "version"))
	}
	report := func(what string, rounds int, prepare func()) {
		medians, ratios := compare(rounds, func() time.Duration { prepare(); return plain() }, func() time.Duration { prepare(); return find() })
		row(what, medians[0], medians[1], ratios[1])
	}
	heading("Caddy", "all=-N -l", "find", "Ratio")
	report("Cold build", 1, func() {})
	for _, file := range []string{"modules/caddyhttp/staticresp.go", "modules/caddyhttp/templates/templates.go"} {
		path := filepath.Join(module, file)
		original := must(os.ReadFile(path))
		report("Edit of "+file, 3, func() {
			check(os.WriteFile(path, fmt.Appendf(slices.Clip(original), "\nvar Edit = %d\n", time.Now().UnixNano()), 0o666))
		})
	}
	plain()
	find()
	report("No change", 3, func() {})

	restore := setenv("GOCACHE", b.path("find"))
	defer restore()
	b.caddyUnderFind(debug, filepath.Join(module, "cmd/caddy"))
}

func setenv(name, value string) (restore func()) {
	old := os.Getenv(name)
	check(os.Setenv(name, value))
	return func() { check(os.Setenv(name, old)) }
}

// example times the README's search, when nothing has changed since the last one.
func (b *bench) example() {
	find := func() time.Duration {
		return timed(command(b.root, *rtsearch, "find", "--max", "1", "Only 3 left", "./examples/shop", "--", "-get", "/products/kettle"))
	}
	find()
	medians, _ := compare(9, find)
	heading("Example", "Time")
	row("From the command to its end, at the first match", medians[0])
}

// shapes are kinds of generated file: a start, a part that is repeated with a number, and an end.
var shapes = [][4]string{
	{"functions", "", "func f%[1]d(a, b string) string {\n\tif a == \"case %[1]d\" {\n\t\treturn a + b\n\t}\n\treturn name\n}\n", ""},
	{"table", "var table = []struct{ key, text string }{\n", "\t{\"key %[1]d\", \"the text of entry %[1]d, which a tool has made\"},\n", "}\n"},
	{"one line", "var list = []string{", `"the text of entry %d", `, "}\n"},
	{"one function", "func fill(m map[string]string) {\n", "\tm[\"the key of entry %d, which a tool has made\"] = name\n", "}\n"},
}

// rewrite times the probing of generated files, with the compiler left out.
func (b *bench) rewrite() {
	heading("Generated file", "Time, 1 MB", "10 MB", "Ratio", "Memory, 1 MB", "10 MB", "Ratio")
	for _, shape := range shapes {
		var times []time.Duration
		var memory []int64
		for _, size := range []int{1 << 20, 10 << 20} {
			var src strings.Builder
			src.WriteString("package main\n\nvar name = \"x\"\n\nfunc main() {}\n\n" + shape[1])
			for i := 0; src.Len() < size; i++ {
				fmt.Fprintf(&src, shape[2], i)
			}
			file := b.path("generated.go")
			check(os.WriteFile(file, []byte(src.String()+shape[3]), 0o666))
			cmd := command(b.root, b.rewriter(), "-test.run=^$", "-test.bench=^BenchmarkFile$", "-test.benchtime=1x", "-file", file)
			times, memory = append(times, timed(cmd)), append(memory, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
		}
		row(shape[0], times[0], times[1], ratio(times[1], times[0]),
			fmt.Sprint(memory[0], " MB"), fmt.Sprint(memory[1], " MB"), float64(memory[1])/float64(memory[0]))
	}
}

func (b *bench) rewriter() string {
	return b.build("rewriter", "./instrument/internal/rewrite", "go", "-C", b.root, "test", "-c")
}

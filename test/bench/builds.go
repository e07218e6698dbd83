package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// builds compares rtsearch find on Caddy's own module with an unoptimised build, such as
// dlv debug makes. Each side has its own caches, and is timed until Caddy has printed its version.
func (b *bench) builds() {
	moduleDir := b.copyCaddy("caddy-module")
	debugBinary := b.tempPath("caddy-debug")

	withCache := func(cache string, args ...string) *exec.Cmd {
		cmd := command(moduleDir, args...)
		cmd.Env = append(cmd.Environ(), "GOCACHE="+b.tempPath(cache), "XDG_CACHE_HOME="+b.tempPath(cache+"-home"))
		return cmd
	}
	plain := func() time.Duration {
		buildTime := timeRun(withCache("plain", "go", "build", "-gcflags=all=-N -l", "-o", debugBinary, "./cmd/caddy"))
		runTime := timeRun(command(moduleDir, debugBinary, "version"))
		return buildTime + runTime
	}
	find := func() time.Duration {
		const version = `^\(devel\)$|^unknown$` // what Caddy prints when it is built from a plain folder
		return timeRun(withCache("find", *rtsearch, "find", "--all", "-E", version, "./cmd/caddy", "--", "version"))
	}
	report := func(title string, rounds int, prepare func()) {
		medians, ratios := compare(rounds, precededBy(prepare, plain), precededBy(prepare, find))
		printRow(title, medians[0], medians[1], ratios[1])
	}
	printHeader("Caddy", "all=-N -l", "find", "Ratio")
	report("Cold build", 1, func() {})
	// Many packages import the package of the first file, and few import the package of the second.
	for _, file := range []string{"modules/caddyhttp/staticresp.go", "modules/caddyhttp/templates/templates.go"} {
		path := filepath.Join(moduleDir, file)
		original := must(os.ReadFile(path))
		report("Edit of "+file, 3, func() { writeWithNewEdit(path, original) })
	}
	// Only one side has built the last edit so far.
	plain()
	find()
	report("No change", 3, func() {})

	restore := setenv("GOCACHE", b.tempPath("find"))
	defer restore()
	b.reportCaddyThroughput(debugBinary, filepath.Join(moduleDir, "cmd/caddy"))
}

// reportCaddyThroughput prints a row that compares the requests a second of debugBinary,
// which runs with no debugger, and of Caddy's main package under rtsearch find.
func (b *bench) reportCaddyThroughput(debugBinary, mainPackage string) {
	plain := b.startCaddy(func(args ...string) *subject { return b.start(debugBinary, args...) })
	defer plain.stopExpectingNoMatch()
	searched := b.startCaddy(func(args ...string) *subject {
		return b.startSearch([]string{"find", "--all", "-e", *absentText}, append([]string{mainPackage, "--"}, args...))
	})
	defer searched.stopExpectingNoMatch()
	// A rate is the inverse of a time, so the search goes first to give the ratio of the rates.
	medians, ratios := compare(*rounds, searched.sendLoad, plain.sendLoad)
	rate := func(d time.Duration) string { return fmt.Sprintf("%.0f", loadRequests/d.Seconds()) }
	printRow("Requests a second", rate(medians[1]), rate(medians[0]), ratios[1])
}

// setenv sets an environment variable, and returns a function that restores the old value.
func setenv(name, value string) (restore func()) {
	old := os.Getenv(name)
	check(os.Setenv(name, value))
	return func() { check(os.Setenv(name, old)) }
}

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/monkey"
)

// provoke runs that command on a subject of its tests.
func (b *bench) provoke(env []string, args ...string) *monkey.Report {
	cmd := command(b.monkeySubjects(), append([]string{*rtsearch, "monkey", "--json"}, args...)...)
	cmd.Env = append(cmd.Environ(), env...)
	output, _ := cmd.Output() // a crash gives exit code 1, and trouble no report
	return must(monkey.Read(bytes.NewReader(output)))
}

func (b *bench) monkeySubjects() string {
	return filepath.Join(b.root, "diagnose", "monkey", "testdata")
}

func (b *bench) monkey() {
	b.plantedFaults()
	b.hitTests()
}

func (b *bench) plantedFaults() {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[1.5]") }))
	defer upstream.Close()
	lines := strings.Split(string(must(os.ReadFile(filepath.Join(b.monkeySubjects(), "service", "faults.go")))), "\n")
	heading("Seed", "Planted", "Found, and replayed", "Other buckets", "Seconds", "Buckets when repaired")
	for seed := 1; seed <= 5; seed++ {
		args := []string{"--budget", "60s", "--seed", fmt.Sprint(seed), "--guide", "service/guide.yaml",
			"--allow", upstream.Listener.Addr().String(), "./service", "--", "-upstream", upstream.URL}
		report := b.provoke(nil, args...)
		planted, found := 0, 0
		for i, line := range lines {
			if !strings.Contains(line, "// want ") {
				continue
			}
			planted++
			if slices.ContainsFunc(report.Crashes, func(c *monkey.Crash) bool { return filepath.Base(c.File) == "faults.go" && c.Line == i+1 && c.Replays }) {
				found++
			}
		}
		row(seed, planted, found, len(report.Crashes)-found, report.Seconds, len(b.provoke(nil, append(args, "-repaired")...).Crashes))
	}
}

// hitTests measures how long one monkey takes to reach all handlers of a listing with 1,000 links to one.
func (b *bench) hitTests() {
	heading("Its handler takes", "With every link", "With hit tests", "Ratio")
	for _, work := range []string{"1ms", "5ms", "20ms"} {
		reach := func(flags ...string) (seconds float64) {
			args := append(flags, "-p", "1", "--inducers", "clock", "--requests", "1100", "./listing", "--", os.DevNull)
			for _, route := range b.provoke([]string{"WORK=" + work}, args...).Routes {
				if !route.Reached {
					panic(route.Pattern + " was not reached")
				}
				seconds = max(seconds, route.After)
			}
			return seconds
		}
		every, tested := reach("--every-link"), reach()
		row(work, fmt.Sprintf("%.2f s", every), fmt.Sprintf("%.3f s", tested), fmt.Sprintf("%.0f", every/tested))
	}
}

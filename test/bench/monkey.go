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

// monkey measures rtsearch monkey on two of the programs that its own tests use.
func (b *bench) monkey() {
	b.reportPlantedFaults()
	b.reportHitTests()
}

// monkeyTestdata returns the folder that holds those programs.
func (b *bench) monkeyTestdata() string {
	return filepath.Join(b.rootDir, "diagnose", "monkey", "testdata")
}

// runMonkey runs rtsearch monkey in monkeyTestdata, with env added to its environment.
func (b *bench) runMonkey(env []string, args ...string) *monkey.Report {
	cmd := command(b.monkeyTestdata(), append([]string{*rtsearch, "monkey", "--json"}, args...)...)
	cmd.Env = append(cmd.Environ(), env...)
	// The command exits with code 1 when it finds a crash. If the command itself fails,
	// it prints no report, and Read fails.
	output, _ := cmd.Output()
	return must(monkey.Read(bytes.NewReader(output)))
}

// reportPlantedFaults counts, for five seeds, how many of a service's planted faults are found.
// It also counts the crashes in the repaired service, which are false alarms.
func (b *bench) reportPlantedFaults() {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[1.5]") }))
	defer upstream.Close()
	faultLines := linesWithWantComment(filepath.Join(b.monkeyTestdata(), "service", "faults.go"))
	printHeader("Seed", "Planted", "Found, and replayed", "Other buckets", "Seconds", "Buckets when repaired")
	for seed := 1; seed <= 5; seed++ {
		args := []string{"--budget", "60s", "--seed", fmt.Sprint(seed), "--guide", "service/guide.yaml",
			"--allow", upstream.Listener.Addr().String(), "./service", "--", "-upstream", upstream.URL}
		report := b.runMonkey(nil, args...)
		found := 0
		for _, line := range faultLines {
			replaysAtLine := func(c *monkey.Crash) bool {
				return filepath.Base(c.File) == "faults.go" && c.Line == line && c.Reproduced
			}
			if slices.ContainsFunc(report.Crashes, replaysAtLine) {
				found++
			}
		}
		repaired := b.runMonkey(nil, append(args, "-repaired")...)
		printRow(seed, len(faultLines), found, len(report.Crashes)-found, report.Seconds, len(repaired.Crashes))
	}
}

// linesWithWantComment returns the numbers of the lines that a file marks as planted faults.
func linesWithWantComment(file string) []int {
	var numbers []int
	for i, line := range strings.Split(string(must(os.ReadFile(file))), "\n") {
		if strings.Contains(line, "// want ") {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// reportHitTests measures how long one monkey takes to reach all handlers of a site where
// 1,000 links lead to the same handler. It compares following every link with using
// hit tests, which find out the handler of a link without running that handler.
func (b *bench) reportHitTests() {
	printHeader("Its handler takes", "With every link", "With hit tests", "Ratio")
	for _, handlerTime := range []string{"1ms", "5ms", "20ms"} {
		secondsToReachAll := func(flags ...string) (seconds float64) {
			args := append(flags, "-p", "1", "--inducers", "clock", "--requests", "1100", "./listing", "--", os.DevNull)
			report := b.runMonkey([]string{"WORK=" + handlerTime}, args...)
			for _, route := range report.Routes {
				if !route.Reached {
					panic(route.Pattern + " was not reached")
				}
				seconds = max(seconds, route.ReachedAfter)
			}
			return seconds
		}
		everyLink := secondsToReachAll("--every-link")
		hitTests := secondsToReachAll()
		printRow(handlerTime, fmt.Sprintf("%.2f s", everyLink), fmt.Sprintf("%.3f s", hitTests), fmt.Sprintf("%.0f", everyLink/hitTests))
	}
}

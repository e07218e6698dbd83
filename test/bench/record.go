package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// record measures what a record costs the program, and how long an answer from a full record takes.
// The programs are optimised, and there is no search.
func (b *bench) record() {
	printHeader("Workload", "Plain", "Probed", "Recording", "Recording under run")
	var variants []*subject
	for _, start := range b.recordVariants(b.plainWork(), b.probedWork()) {
		variants = append(variants, start())
	}
	for _, workload := range libraryWorkloads {
		var measurements []measurement
		for _, s := range variants {
			measurements = append(measurements, func() time.Duration { return s.ask(workload.name, workload.repetitions) })
		}
		medians, ratios := compare(*rounds, measurements...)
		printRow(workload.name, medians[0], ratios[1], ratios[2], ratios[3])
	}
	for _, s := range variants {
		s.stop()
	}
	if *noCaddy {
		return
	}
	b.compareRecordingCaddy("Caddy, with its libraries in scope", b.plainCaddy(), b.probedCaddy())

	// Only in its own module does Caddy have the default scope.
	moduleDir := b.copyCaddy("caddy-recorded")
	plain, probed := b.tempPath("caddy-own-plain"), b.tempPath("caddy-own-probed")
	run(command(moduleDir, "go", "build", "-o", plain, "./cmd/caddy"))
	run(command(moduleDir, *rtsearch, "build", "-o", probed, "./cmd/caddy"))
	b.compareRecordingCaddy("Caddy, with the default scope", plain, probed)
	b.reportFullRecord(moduleDir, probed)
}

// recordVariants returns functions that start a program in each way that is compared. The last
// differs from the one before it only by its debugger.
func (b *bench) recordVariants(plain, probed string) []func(args ...string) *subject {
	return []func(args ...string) *subject{
		func(args ...string) *subject { return b.start(plain, args...) },
		func(args ...string) *subject { return b.start(probed, args...) },
		func(args ...string) *subject {
			path := filepath.Join(must(os.MkdirTemp(b.tempDir, "")), "record")
			check(recordfile.Create(path))
			return b.start("env", slices.Concat([]string{record.Variable + "=" + path, probed}, args)...)
		},
		func(args ...string) *subject { return b.startRun(probed, args...) },
	}
}

// startRun starts a probed binary under rtsearch run.
func (b *bench) startRun(binary string, args ...string) *subject {
	return b.startSearch([]string{"run"}, append([]string{"--exec", binary, "--"}, args...))
}

func (b *bench) compareRecordingCaddy(title, plain, probed string) {
	var servers []*caddyServer
	for _, start := range b.recordVariants(plain, probed) {
		servers = append(servers, b.startCaddy(start))
	}
	medians, ratios := compareCaddyServers(servers...)
	printRow(title, medians[0], ratios[1], ratios[2], ratios[3])
}

// reportFullRecord puts load on Caddy until the record's rings are full, and then for
// ten times as long in all. It prints Caddy's memory, and the times of some answers.
func (b *bench) reportFullRecord(moduleDir, probed string) {
	s := b.startCaddy(func(args ...string) *subject { return b.startRun(probed, args...) })
	defer s.stop()
	printHeader("Requests to Caddy", "Its memory, with the record's pages")
	const loadsToFill = 40
	sent := 0
	for _, loads := range []int{loadsToFill, 10 * loadsToFill} {
		for ; sent < loads; sent++ {
			s.sendLoad()
		}
		printRow(loads*loadRequests, s.residentMemory())
	}

	printHeader("Answer from that record", "Time")
	for _, ask := range []struct {
		title, text string
		exitCode    int
	}{
		{"A line of the flood", "Product 42, as summary, for Go-http-client/1.1", 0},
		{"A line from start-up", "serving initial configuration", 0},
		{"A near text", "Product 7, as details, for Go-http-client/2.0", 1},
		{"A miss", "no marmalade was ever seen in these parts", 1},
	} {
		medians, _ := compare(5, func() time.Duration {
			where := command(moduleDir, *rtsearch, "where", ask.text)
			start := time.Now()
			output, _ := where.CombinedOutput() // the exit code is checked next
			if code := where.ProcessState.ExitCode(); code != ask.exitCode {
				log.Panicf("%v: exit code %d\n%s", where, code, output)
			}
			return time.Since(start)
		})
		printRow(ask.title, medians[0])
	}
}

// residentMemory returns the resident memory of the program that a subject of [bench.startRun] runs. It assumes Linux.
func (s *subject) residentMemory() string {
	firstEvent, _, _ := bytes.Cut(must(os.ReadFile(s.resultsFile)), []byte("\n"))
	var listening struct{ Program int }
	check(json.Unmarshal(firstEvent, &listening))
	status := must(os.ReadFile(filepath.Join("/proc", fmt.Sprint(listening.Program), "status")))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kilobytes int
	must(fmt.Sscan(rest, &kilobytes))
	return fmt.Sprint(kilobytes>>10, " MB")
}

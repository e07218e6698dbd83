package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
)

// gremlins compares rtsearch mutate with Gremlins, another mutation tester for Go.
// Both use all cores, and only the operators that Gremlins enables by default.
func (b *bench) gremlins() {
	install := command(b.tempDir, "go", "install", "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0")
	install.Env = append(install.Environ(), "GOBIN="+b.tempDir)
	run(install)
	printHeader("Module", "Gremlins tried", "Each", "mutate tried", "Each", "Ratio")
	for _, name := range mutatedModules {
		m := b.downloadModule(name)
		// Have both sides compile the module's dependencies before anything is timed.
		run(m.command("go", "test", "-cover", "./..."))
		m.runMutate("--list")
		m.forceRecompile()

		report, mutateTime := m.runMutate("--operators", "negation,boundary,arithmetic")
		tally := mutate.Count(report.Mutants)
		mutateTried := tally.Scored() - tally.NotCovered

		// Gremlins sets its time-out to a multiple of a first test run, which has little to compile.
		// With the default multiple, most mutants would time out while they are being built.
		resultsFile := b.tempPath("gremlins.json")
		gremlinsTime := timeRun(m.command(b.tempPath("gremlins"), "unleash", "--timeout-coefficient", "10",
			"--workers", fmt.Sprint(runtime.NumCPU()), "--output", resultsFile))
		byStatus, gremlinsTried := readGremlinsResults(resultsFile)

		log.Printf("%s: gremlins has %v, and mutate %+v", name, byStatus, tally)
		gremlinsEach := gremlinsTime / time.Duration(gremlinsTried)
		mutateEach := mutateTime / time.Duration(mutateTried)
		printRow(name, gremlinsTried, gremlinsEach, mutateTried, mutateEach, ratio(gremlinsEach, mutateEach))
	}
}

// readGremlinsResults returns the number of mutants with each status, and the number that Gremlins tested.
func readGremlinsResults(resultsFile string) (byStatus map[string]int, tried int) {
	var results struct {
		Files []struct{ Mutations []struct{ Status string } }
	}
	check(json.Unmarshal(must(os.ReadFile(resultsFile)), &results))
	byStatus = make(map[string]int)
	for _, file := range results.Files {
		for _, mutation := range file.Mutations {
			byStatus[mutation.Status]++
			if mutation.Status != "NOT COVERED" && mutation.Status != "SKIPPED" {
				tried++
			}
		}
	}
	return byStatus, tried
}

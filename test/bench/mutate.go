package main

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
)

// mutatedModules are the subjects of the sections mutate and gremlins.
var mutatedModules = []string{"github.com/spf13/cobra@v1.10.2", "github.com/google/uuid@v1.6.0"}

// mutate compares rtsearch mutate with editing the source for each mutant and running go test.
// Below the table, it lists the mutants on which the two disagree.
func (b *bench) mutate() {
	var disagreements []string
	printHeader("Module", "Mutants", "Killed", "Timed out", "Survived", "Not covered", "Same verdict", "Edit and go test", "mutate -p 1", "Ratio")
	for _, name := range mutatedModules {
		m := b.downloadModule(name)
		// Have both sides compile the module's dependencies before anything is timed.
		m.runGoTest()
		m.runMutate("--list")
		m.forceRecompile()

		report, mutateTime := m.runMutate("-p", "1", "--sample", fmt.Sprint(*sampleSize))
		var goTestTime time.Duration
		agreements := 0
		for _, mutant := range report.Mutants {
			m.resetAndEdit(mutant.Path, mutant.Edits)
			start := time.Now()
			status := m.runGoTest()
			goTestTime += time.Since(start)
			// To go test, a mutant that no test reaches looks like any other survivor.
			if status == mutant.Status || status == mutate.Survived && mutant.Status == mutate.NotCovered {
				agreements++
			} else {
				disagreements = append(disagreements, fmt.Sprintf("%s:%d, %s %s: %s; as an edit: %s",
					mutant.Path, mutant.Line, mutant.Operator, mutant.ID, mutant.Summary(), status))
			}
		}
		total := len(report.Mutants)
		tally := mutate.Count(report.Mutants)
		printRow(name, total, tally.Killed, tally.TimedOut, tally.Survived, tally.NotCovered, agreements,
			goTestTime/time.Duration(total), mutateTime/time.Duration(total), ratio(goTestTime, mutateTime))
	}
	fmt.Printf("\n%s\n", strings.Join(disagreements, "\n"))
}

// runGoTest runs go test on the copy, and returns the outcome as the status of a mutant.
func (m *module) runGoTest() mutate.Status {
	// Without a limit, a mutant could use up the machine's memory.
	const limitMemory = `sh -c 'ulimit -d 4000000; exec "$0" "$@"'`
	output, err := m.command("go", "test", "-vet=off", "-failfast", "-count=1", "-timeout=5s", "-exec="+limitMemory, "./...").CombinedOutput()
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

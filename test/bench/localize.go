package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// localize compares rtsearch localize with go test, on modules in which it has planted one fault.
func (b *bench) localize() {
	printHeader("Module", "Failing", "Passing", "Rank of the fault", "go test", "localize", "Ratio", "After an edit")
	for _, fault := range []struct {
		requiredBy       string // the folder of the module whose go.mod chooses the version
		modulePath, file string
		right, wrong     string // the fault replaces the first text by the second
	}{
		{b.rootDir, "github.com/spf13/cobra", "args.go", "if len(args) < n {", "if len(args) > n {"},
		{b.subjectsDir, "github.com/mikefarah/yq/v4", "pkg/yqlib/operator_length.go", "length = len(candidate.Content) / 2", "length = len(candidate.Content) / 3"},
	} {
		moduleDir := b.tempPath("localize-" + filepath.Base(fault.modulePath))
		copyDependency(moduleDir, fault.requiredBy, fault.modulePath)
		file := filepath.Join(moduleDir, fault.file)
		faultySource := bytes.Replace(must(os.ReadFile(file)), []byte(fault.right), []byte(fault.wrong), 1)
		edit := func() { writeWithNewEdit(file, faultySource) }
		edit()

		const skip = "-test.skip=" + unreliableTests // A panic would cut go test short.
		goTest := func() time.Duration {
			start := time.Now()
			err := command(moduleDir, "go", "test", "-count=1", "./...", skip).Run()
			if err == nil {
				panic("the tests of " + fault.modulePath + " pass")
			}
			return time.Since(start)
		}
		rankingFile := b.tempPath("ranking.json")
		localize := func() time.Duration {
			return timeRun(command(moduleDir, *rtsearch, "localize", "--json", "-o", rankingFile, "--", skip))
		}
		// The first run of each side fills the caches.
		goTest()
		localize()
		medians, ratios := compare(5, goTest, localize)
		_, ratiosAfterEdit := compare(3, precededBy(edit, goTest), precededBy(edit, localize))
		failed, passed, rank := readRanking(rankingFile, fault.wrong)
		printRow(fault.modulePath, failed, passed, rank, medians[0], medians[1], ratios[1], ratiosAfterEdit[1])
	}
}

// readRanking reads the JSON output of rtsearch localize. It returns how many tests failed and
// passed, and the rank of the first statement with the given text. A tie counts as its worst rank.
func readRanking(file, statement string) (failed, passed, rank int) {
	for line := range bytes.Lines(must(os.ReadFile(file))) {
		var event struct {
			Event, Text          string
			Failed, Passed, Rank int
		}
		check(json.Unmarshal(line, &event))
		switch {
		case event.Event == "localize":
			failed, passed = event.Failed, event.Passed
		case event.Event == "suspect" && event.Text == statement:
			return failed, passed, event.Rank
		}
	}
	panic(statement + " is not ranked")
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// localize compares that command with go test, on modules that have been given a fault.
func (b *bench) localize() {
	heading("Module", "Failing", "Passing", "Rank of the fault", "go test", "localize", "Ratio", "After an edit")
	for _, m := range []struct{ from, path, file, right, wrong string }{
		{b.root, "github.com/spf13/cobra", "args.go", "if len(args) < n {", "if len(args) > n {"},
		{b.subjects, "github.com/mikefarah/yq/v4", "pkg/yqlib/operator_length.go", "length = len(candidate.Content) / 2", "length = len(candidate.Content) / 3"},
	} {
		module := b.path("localize-" + filepath.Base(m.path))
		check(os.CopyFS(module, os.DirFS(run(command(m.from, "go", "list", "-m", "-f", "{{.Dir}}", m.path)))))
		file := filepath.Join(module, m.file)
		faulty := bytes.Replace(must(os.ReadFile(file)), []byte(m.right), []byte(m.wrong), 1)
		edit := func() {
			check(os.WriteFile(file, fmt.Appendf(faulty, "\nvar Edit = %d\n", time.Now().UnixNano()), 0o666))
		}
		edit()

		const skip = "-test.skip=" + unreliable // a panic would cut go test short
		plain := func() time.Duration {
			start := time.Now()
			if command(module, "go", "test", "-count=1", "./...", skip).Run() == nil {
				panic("the tests of " + m.path + " pass")
			}
			return time.Since(start)
		}
		results := b.path("ranking.json")
		localize := func() time.Duration {
			return timed(command(module, *rtsearch, "localize", "--json", "-o", results, "--", skip))
		}
		plain()
		localize()
		medians, ratios := compare(5, plain, localize)
		_, edited := compare(3, func() time.Duration { edit(); return plain() }, func() time.Duration { edit(); return localize() })
		failed, passed, rank := readRanking(results, m.wrong)
		row(m.path, failed, passed, rank, medians[0], medians[1], ratios[1], edited[1])
	}
}

// readRanking returns the numbers of tests, and the worst rank of a statement.
func readRanking(file, statement string) (failed, passed, rank int) {
	for line := range bytes.Lines(must(os.ReadFile(file))) {
		var e struct {
			Event, Text          string
			Failed, Passed, Rank int
		}
		if check(json.Unmarshal(line, &e)); e.Event == "localize" {
			failed, passed = e.Failed, e.Passed
		} else if e.Event == "suspect" && e.Text == statement {
			return failed, passed, e.Rank
		}
	}
	panic(statement + " is not ranked")
}

package cli

// This file chooses the record that answers a question, and asks it.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// askRecord returns what the record at a path says of a text, without following the text into other services.
func askRecord(path, text string) (*api.WhereResult, error) {
	return daemon.Where(path, api.WhereParams{Text: text, Services: []string{api.NoServices}})
}

// newReport returns the report of a result from the record of a run.
func newReport(run recordstore.Run, text string, result *api.WhereResult) *answers.Report {
	report := &answers.Report{WhereResult: result, Text: text, Run: run, Joinable: isJoinable(run), Senders: make(map[string]answers.Sender)}
	all, _ := recordstore.ListAll() // an answer in a run that cannot be listed gets no command
	for _, other := range all {
		hasPause := func(a api.Answer) bool {
			return a.Pause != nil && a.Pause.Run != nil && a.Pause.Run.Record == other.Path
		}
		if slices.ContainsFunc(result.Answers, hasPause) {
			report.Senders[other.Path] = answers.Sender{Run: other, Joinable: isJoinable(other)}
		}
	}
	return report
}

// isJoinable reports whether 'rtsearch find' can search the program of a run, in the folder of that run.
func isJoinable(run recordstore.Run) bool {
	_, err := client.LookupShared(cmp.Or(run.Dir, "."), run.Name)
	return run.Running && err == nil
}

// runOf returns the run of a daemon's program. It is zero if the program has no record.
func runOf(program *api.Program) recordstore.Run {
	runs, _ := recordstore.List(".") // a run that cannot be listed counts as one with no record
	if i := slices.IndexFunc(runs, func(r recordstore.Run) bool { return r.Path == program.Record }); i >= 0 {
		return runs[i]
	}
	return recordstore.Run{}
}

// chosenRuns returns the runs that the flag --services names.
func chosenRuns(services []string) ([]recordstore.Run, error) {
	if len(services) == 0 || slices.Contains(services, api.NoServices) {
		return nil, nil
	}
	all, _ := recordstore.ListAll() // Select reports a run that cannot be listed as missing
	return recordstore.Select(all, services)
}

// listRuns returns this module's runs that have a record, in the order of [recordstore.List], and then some chosen
// runs. Unless name is empty, it keeps only those of that program. If there is none, and no error, the program may be run.
func listRuns(ctx context.Context, name string, chosen []recordstore.Run) ([]recordstore.Run, error) {
	list := recordstore.ListWithCommands
	if !paths.InModule(".") { // the folder may hold the repositories of several services
		list = recordstore.ListTree
	}
	all, err := list(".")
	if err != nil && len(all) == 0 {
		return nil, fmt.Errorf("cannot list the records: %w", err)
	}
	for _, run := range chosen {
		if !slices.ContainsFunc(all, func(other recordstore.Run) bool { return other.Path == run.Path }) {
			all = append(all, run)
		}
	}
	runs := slices.DeleteFunc(slices.Clone(all), func(r recordstore.Run) bool { return name != "" && r.Name != name })
	if len(runs) > 0 {
		return runs, nil
	}
	// A second copy of a running program could not show the same text, and may well fail to listen on its port.
	if running := runningProgram(ctx, name); running != "" {
		return nil, fmt.Errorf("%s is running, but has no record; start it anew with 'rtsearch run', or name a PACKAGE to run", running)
	}
	switch {
	case name == "":
		return nil, nil
	case len(all) == 0:
		return nil, fmt.Errorf("there is no record of %q; name a PACKAGE to run", name)
	}
	var names []string
	for _, run := range all {
		names = append(names, run.Name)
	}
	slices.Sort(names)
	return nil, fmt.Errorf("there is no record of %q; the names are: %s", name, strings.Join(slices.Compact(names), " "))
}

// runningProgram returns the name of a program that runs under a daemon of this module, or "". Unless name is
// empty, no program of another name counts.
func runningProgram(ctx context.Context, name string) string {
	endpoints, _ := client.List(".") // a daemon that cannot be reached does not count either
	for _, endpoint := range endpoints {
		if name != "" && endpoint.Name != name {
			continue
		}
		c, err := joinDaemon(ctx, endpoint)
		if err != nil {
			continue
		}
		status := c.State().Status
		c.disconnect()
		if status == api.Running || status == api.Paused {
			return endpoint.Name
		}
	}
	return ""
}

// A grade says how well a record has answered. A greater grade is better.
type grade int

const (
	gradeNoAnswer   grade = iota
	gradeInSource         // the answer is near, and its text is only in the source or a file
	gradeNear             // the answer is near, and its text was shown or made
	gradeExact            // the text was made or read
	gradeWrittenOut       // the text was seen to leave the program
)

func gradeOf(result *api.WhereResult) grade {
	switch {
	case len(result.Answers) == 0:
		return gradeNoAnswer
	case result.Found() && result.Output != nil:
		return gradeWrittenOut
	case result.Found():
		return gradeExact
	case !result.Answers[0].Time.IsZero():
		return gradeNear
	}
	return gradeInSource
}

// askRuns asks the records of some runs in turn, and returns the report of the first one with the best grade.
// After a record that no other could beat, it asks only those that the text may have gone on to. Such a record
// wins if it leads to the same line by more hops. Only the failure of the first record is an error.
func askRuns(runs []recordstore.Run, text string, ask func(path, text string) (*api.WhereResult, error)) (
	report *answers.Report, warnings []string, _ error,
) {
	var (
		best            *api.WhereResult
		bestRun         recordstore.Run
		lacking, others []recordstore.Run
	)
	for i, run := range runs {
		if best != nil && gradeOf(best) == gradeWrittenOut && !mayHaveReceived(run, text, best.Output) {
			others = append(others, run)
			continue
		}
		result, err := ask(run.Path, text)
		switch {
		case err != nil && i == 0:
			return nil, nil, fmt.Errorf("%s: %w", answers.ProgramName(run), err)
		case err != nil:
			warnings = append(warnings, fmt.Sprintf("%s: %v", answers.ProgramName(run), err))
			continue
		case result.Found():
			others = append(others, run)
		default:
			lacking = append(lacking, run)
		}
		if best == nil || gradeOf(result) > gradeOf(best) || extendsRoute(result, best) {
			best, bestRun = result, run
		}
	}
	report = newReport(bestRun, text, best)
	report.Chosen = true
	report.Lacking = programNames(lacking, bestRun)
	report.Unasked = programNames(others, bestRun)
	return report, warnings, nil
}

// mayHaveReceived is a quick test of whether a run has got a text after another has written it out.
func mayHaveReceived(run recordstore.Run, text string, output *api.Output) bool {
	return (run.Running || run.Ended.After(output.Time)) && answer.MayHaveReceived(run.Path, text, output.To, output.Time)
}

// extendsRoute reports whether a result is as good as another, and leads to the same line from further on the text's way.
func extendsRoute(result, other *api.WhereResult) bool {
	return result.Found() && gradeOf(result) == gradeOf(other) &&
		result.Answers[0].Place == other.Answers[0].Place && len(result.Answers[0].Hops) > len(other.Answers[0].Hops)
}

// programNames returns the names of the programs of some runs, each once, and without the program of one run.
func programNames(runs []recordstore.Run, except recordstore.Run) (names []string) {
	for _, run := range runs {
		if name := answers.ProgramName(run); name != answers.ProgramName(except) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

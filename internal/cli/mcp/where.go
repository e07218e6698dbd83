package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

type whereArgs struct {
	Text string `json:"text" jsonschema:"A line or a few, as shown, with any times and ids; colours, tags and spacing do not matter"`
	Name string `json:"name,omitempty" jsonschema:"Only this program"`
	Dir  string `json:"dir,omitempty" jsonschema:"The module's folder, if it is not the project's"`
}

// A question has the answers for a text, and the run that was asked.
type question struct {
	answers []api.Answer
	run     api.Run
}

func newQuestion(result *api.WhereResult, run recordstore.Run) *question {
	return &question{result.Answers, api.Run{Name: run.Name, Dir: run.Dir, Record: run.Path, Running: run.Running}}
}

// pauseAt returns the pause of an answer, and the run that has its line. That may be the run of another service.
func (q *question) pauseAt(number int) (api.Pause, api.Run, error) {
	switch {
	case number < 1 || number > len(q.answers):
		return api.Pause{}, q.run, misusef("There is no answer %d. The last result had %s.", number, render.Count(len(q.answers), "answer"))
	case q.answers[number-1].Pause == nil:
		return api.Pause{}, q.run, misusef("No line that has run is known to use answer %d. Call find with text or at.", number)
	}
	pause := *q.answers[number-1].Pause
	run := *cmp.Or(pause.Run, &q.run)
	pause.Run = nil
	return pause, run, nil
}

func (c *call) where(ctx context.Context, args whereArgs) error {
	if err := answer.CheckText(args.Text); err != nil {
		return misusef("Cannot ask for that: %v.", err)
	}
	c.remember(args.Text)
	report, warnings, err := c.ask(ctx, args)
	if err != nil {
		return err
	}
	c.latest = newQuestion(report.WhereResult, report.Run)
	c.nameFilesFrom(report.Run.Dir)
	render.Warn(c.data, warnings)
	report.WriteBrief(c.data)
	switch {
	case report.Found():
		c.suggestPause(1)
	case report.Run.Running:
		c.suggest("Make the program show the text, as with send, and ask again.")
	default:
		c.suggest("Call start in a way that shows the text, and ask again.")
	}
	return nil
}

// suggestPause says what it takes to pause at an answer of the latest question, if that is possible.
func (c *call) suggestPause(number int) {
	pause, run, err := c.latest.pauseAt(number)
	if err != nil {
		return
	}
	const advice = "For the variables there, call find with answer %d"
	switch p := c.ownerOf(run); {
	case p != nil && p.host != nil && p.needsRestart(pause):
		c.suggest(advice+", which restarts the program.", number)
	case !run.Running:
		c.suggest(advice+", and then start.", number)
	case pause.Trigger == api.Pending:
		c.suggest(advice+".", number)
	case pause.Trigger != "":
		c.suggest(advice+", and cause the text again.", number)
	}
}

// ask returns the best report among the runs that a question may be about.
func (c *call) ask(ctx context.Context, args whereArgs) (_ *answers.Report, warnings []string, _ error) {
	folders := append(slices.Clone(c.folders), c.Dir)
	meant := c.named(args.Name)
	if args.Dir != "" {
		dir, err := resolveFolder(c.Dir, args.Dir, "dir")
		if err != nil {
			return nil, nil, err
		}
		folders = []string{dir}
		c.noteFolder(dir)
	} else if args.Name == "" && len(c.programs) > 0 {
		meant = c.programs[0]
	}
	all, err := listRuns(folders)
	if err != nil {
		return nil, nil, err
	}
	runs := slices.DeleteFunc(slices.Clone(all), func(r recordstore.Run) bool { return args.Name != "" && r.Name != args.Name })
	if meant != nil {
		i := slices.IndexFunc(all, func(r recordstore.Run) bool { return r.Path == meant.record() })
		switch {
		case i >= 0: // Of equal answers, that of the first run is taken.
			runs = slices.DeleteFunc(runs, func(r recordstore.Run) bool { return r.Path == all[i].Path })
			runs = slices.Insert(runs, 0, all[i])
		case meant.isBuilding():
			return nil, nil, misusef("%s has yet to start. Call wait.", meant.name)
		case meant.isAlive():
			runs = nil
		}
	}
	if len(runs) > 0 {
		return c.Ask(runs, args.Text)
	}
	// The daemon of a program in a container has a record that is not on this machine. Any other says why it has none.
	if p, err := c.choose(ctx, args.Name); err == nil && p.isAlive() {
		result, err := p.Where(ctx, args.Text)
		return &answers.Report{WhereResult: result, Text: args.Text, Run: p.run()}, nil, err
	}
	return nil, nil, noRecord(args.Name, folders[0], all)
}

// listRuns returns the runs in and below some folders, each once.
func listRuns(folders []string) (runs []recordstore.Run, _ error) {
	for _, dir := range folders {
		found, err := recordstore.ListTree(dir)
		if err != nil && len(found) == 0 {
			return nil, err
		}
		for _, run := range found {
			if !slices.ContainsFunc(runs, func(r recordstore.Run) bool { return r.Path == run.Path }) {
				runs = append(runs, run)
			}
		}
	}
	return runs, nil
}

// noRecord returns the error for a question that no run can answer, given the runs of other programs.
func noRecord(name, dir string, others []recordstore.Run) error {
	if len(others) == 0 {
		return misusef("No run under rtsearch has been recorded in %s. Call start in a way that shows the text, and ask again.", dir)
	}
	var names []string
	for _, run := range others {
		names = append(names, run.Name)
	}
	slices.Sort(names)
	return misusef("There is no record of %q. The names are: %s.", name, strings.Join(slices.Compact(names), ", "))
}

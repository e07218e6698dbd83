package cli

// This file has both ends of a where that asks the records of another machine.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/relay"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A relayedQuestion is what 'where --via' sends to the other machine.
type relayedQuestion struct {
	Text     []byte // it need not be UTF-8
	Name     string
	Services []string
}

// A relayedReport has the parts of an [answers.Report] that come from the other machine.
// It has nothing of how the program was started, so that machine cannot choose a command that the report offers.
type relayedReport struct {
	Result                     api.WhereResult
	Name                       string
	Test, Running, Joinable    bool
	Started, Ended             time.Time
	Lacking, Unasked, Warnings []string
}

// answerRelayedQuestion answers from all of the user's records on this machine. See [relay.Server.Where].
func answerRelayedQuestion(encoded json.RawMessage) (_ any, records []string, _ error) {
	var q relayedQuestion
	if err := json.Unmarshal(encoded, &q); err != nil {
		return nil, nil, err
	}
	all, _ := recordstore.ListAll() // a record that cannot be listed counts as none
	runs := slices.DeleteFunc(slices.Clone(all), func(r recordstore.Run) bool { return q.Name != "" && r.Name != q.Name })
	switch {
	case len(all) == 0:
		return nil, nil, errors.New("there is no record there" + relay.Advice())
	case len(runs) == 0:
		return nil, nil, fmt.Errorf("there is no record of %q there; the names are %q", q.Name, programNames(all, recordstore.Run{}))
	}
	report, warnings, err := askRuns(runs, string(q.Text), func(path, text string) (*api.WhereResult, error) {
		return daemon.Where(path, api.WhereParams{Text: text, Services: q.Services})
	})
	if err != nil {
		return nil, nil, err
	}
	for path := range report.Senders {
		records = append(records, path)
	}
	run := report.Run
	return relayedReport{
		Result: *report.WhereResult, Name: run.Name, Test: run.Test, Running: run.Running, Joinable: report.Joinable,
		Started: run.Started, Ended: run.Ended, Lacking: report.Lacking, Unasked: report.Unasked, Warnings: warnings,
	}, append(records, run.Path), nil
}

// answerVia answers from the records of the machine that --via leads to.
func (f *whereFlags) answerVia(ctx context.Context) error {
	config, err := f.via.config()
	if err != nil {
		return err
	}
	ctx, release := withInterrupt(ctx)
	defer release()
	link, err := relay.Dial(ctx, config)
	if err != nil {
		return err
	}
	var relayed relayedReport
	err = link.Where(ctx, relayedQuestion{[]byte(f.text), f.config.Name, f.services}, &relayed)
	link.Close()
	if err != nil {
		return err
	}
	report := f.remoteReport(relayed)
	report.Via = f.via.args()
	return f.output.write(func(out render.Output) error {
		render.Warn(out, relayed.Warnings)
		return f.writeReport(out, report)
	})
}

func (f *whereFlags) remoteReport(r relayedReport) *answers.Report {
	run := recordstore.Run{Config: recordstore.Config{Name: r.Name, Test: r.Test, Dir: "."}, Running: r.Running, Started: r.Started, Ended: r.Ended}
	return &answers.Report{
		WhereResult: &r.Result, Text: f.text, Run: run, Remote: true,
		Joinable: r.Joinable, Chosen: true, Lacking: r.Lacking, Unasked: r.Unasked,
	}
}

// askConnected asks the programs that 'rtsearch connect' or an editor has connected to this module.
// It returns the report with the best grade, or nil if there is no such program. It is an error if none can answer.
func (f *whereFlags) askConnected(ctx context.Context) (best *answers.Report, _ error) {
	endpoints, _ := client.List(".") // with no registry, nothing is connected
	var errs []error
	for _, endpoint := range endpoints {
		if endpoint.Via == "" || f.config.Name != "" && endpoint.Name != f.config.Name {
			continue
		}
		report, err := f.askProxy(ctx, endpoint)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", endpoint.Name, err))
		} else if best == nil || gradeOf(report.WhereResult) > gradeOf(best.WhereResult) {
			best = report
		}
	}
	if best == nil {
		return nil, errors.Join(errs...)
	}
	return best, nil
}

func (f *whereFlags) askProxy(ctx context.Context, endpoint api.Endpoint) (*answers.Report, error) {
	c, err := joinDaemon(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	defer c.disconnect()
	r := relayedReport{Name: endpoint.Name, Running: true, Joinable: true}
	if err := c.Call(ctx, api.MethodWhere, api.WhereParams{Text: f.text, Services: f.services}, &r.Result); err != nil {
		return nil, err
	}
	return f.remoteReport(r), nil
}

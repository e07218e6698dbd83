package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/console"
	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/instrument"
)

// findFlags is a find command line.
type findFlags struct {
	query   query.Query
	texts   []string // of -e
	filter  daemon.Filter
	all     bool
	max     int
	timeout time.Duration
	options instrument.Options
	output  outputFlags
	pattern string
	args    []string
}

func newFindCommand() *cobra.Command {
	f := &findFlags{filter: daemon.Every}
	cmd := &cobra.Command{
		Use:   "find [flags] TEXT [PACKAGE] [-- ARGS]",
		Short: "Run a program, and pause it where TEXT appears",
		Long: `Find builds PACKAGE with a probe on every string expression, runs it with ARGS, and
pauses it on each expression that holds TEXT. PACKAGE defaults to the current folder, or
to the module's only main package.

At a terminal, a match gives a prompt. Elsewhere, and with --json or -o, find reports the
first match and ends the program. The exit code is 0 if TEXT was found, 1 if not, and 2
on trouble.`,
		Example: `  rtsearch find "out of stock"
  rtsearch find -iE 'order #\d+' ./cmd/shop -- -addr localhost:8080
  rtsearch find --all --stop origin --test "bad token" ./auth -- -test.run TestLogin`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return find(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addQueryFlags(flags, &f.query)
	flags.StringArrayVarP(&f.texts, "text", "e", nil, "search for `TEXT`, which may start with -")
	flags.Var((*filterFlag)(&f.filter), "stop", "`WHERE` to stop: every match, new lines, or the text's origin")
	flags.BoolVar(&f.all, "all", false, "no prompt: report every match")
	flags.IntVar(&f.max, "max", 0, "no prompt: report the first `N` matches, and end the program")
	flags.DurationVar(&f.timeout, "timeout", 0, "end the program after `DURATION` with no match, such as 30s")
	addBuildFlags(flags, &f.options)
	f.output.add(flags)
	return cmd
}

func (f *findFlags) parse(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.args = args[:dash], args[dash:]
	}
	args = append(f.texts, args...)
	switch limited := cmd.Flags().Changed("max"); {
	case len(f.texts) > 1:
		return errors.New("-e takes one text; for several, use -E 'one|other'")
	case len(args) == 0:
		return errors.New("there is no text to search for")
	case len(args) > 2:
		return errors.New("too many arguments: quote a text that has spaces, and put the program's arguments after --")
	case limited && f.all:
		return errors.New("--all and --max exclude each other")
	case limited && f.max < 1:
		return errors.New("--max must be at least 1")
	case f.timeout < 0:
		return errors.New("--timeout cannot be negative")
	case len(args) == 2:
		f.pattern = args[1]
	}
	f.query.Text = args[0]
	return nil
}

func find(ctx context.Context, flags *findFlags) error {
	q, err := query.Compile(flags.query)
	if err != nil {
		return err
	}
	if err := flags.output.check(); err != nil {
		return err
	}
	s := &search{findFlags: flags, compiled: q}
	defer s.close()
	if !flags.all && flags.max == 0 && flags.output == (outputFlags{}) {
		if terminal, ok := console.Open(); ok {
			defer terminal.Close()
			return newPrompt(s, terminal).run(ctx)
		}
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	var streams daemon.Streams
	if flags.output.json && flags.output.file == "" {
		streams.Stdout = os.Stderr
	}
	if err := s.build(ctx); err != nil {
		return err
	}
	if err := s.launch(streams, false); err != nil {
		return err
	}
	return flags.output.report(func(report render.Report) error { return unattended(ctx, s, report) })
}

// unattended reports matches until there are enough, or the program ends.
func unattended(ctx context.Context, s *search, report render.Report) error {
	warn(report, s.binary.Table)
	for report.Err() == nil && (s.all || s.matches < max(s.max, 1)) {
		stop, err := s.next(ctx, s.filter)
		if err != nil {
			return err
		} else if stop.Reason != daemon.Matched {
			return s.conclude(report, stop.Reason == daemon.Exited)
		}
		report.Match(stop, s.binary.Table.Edited(stop.Match.Site.File))
	}
	return s.conclude(report, false)
}

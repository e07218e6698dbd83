package cli

// This file has the commands that step and restart the program of another rtsearch process.

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newStepCommand() *cobra.Command {
	var (
		params  = api.StepParams{Direction: api.In}
		timeout time.Duration
	)
	step := func(ctx context.Context, c *connection, _ []string, w report.Writer) error {
		return c.step(ctx, params, timeout, w)
	}
	cmd := newRemoteCommand("step [in|over|out]", "Go to the next line of the paused program; by default, into calls", step)
	cmd.ValidArgs = []string{string(api.In), string(api.Over), string(api.Out)}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1 || cobra.OnlyValidArgs(cmd, args) != nil:
			return usageError(cmd, "a step goes in, over or out")
		case timeout < 0:
			return usageError(cmd, "--timeout cannot be negative")
		case len(args) == 1:
			params.Direction = api.Direction(args[0])
		}
		return nil
	}
	cmd.Flags().Int64Var(&params.Goroutine, "goroutine", 0, "step goroutine `ID` instead of the one that stopped")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "wait at most `DURATION` for the next line, such as 30s")
	return cmd
}

// step takes a step, and reports where it has ended. A timeout of 0 means no limit.
func (c *connection) step(ctx context.Context, params api.StepParams, timeout time.Duration, w report.Writer) error {
	ctx, release := withInterrupt(ctx)
	defer release()
	ctx, cancel := withOptionalTimeout(ctx, timeout)
	defer cancel()
	state, err := c.Do(ctx, api.MethodStep, params)
	switch {
	case err != nil && ctx.Err() != nil:
		return &exitError{exitNotFound, "the step has not ended yet; the program pauses when it does, or at 'rtsearch pause'"}
	case err != nil:
		return err
	case state.Stop != nil:
		w.Step(state)
		return nil
	case state.Notice != "":
		return &exitError{exitNotFound, state.Notice}
	case state.Exit != nil:
		w.Exit(state.Exit)
		if !state.Exit.Stopped && !state.Exit.Detached {
			return &exitError{code: exitNotFound}
		}
	}
	return errors.New("the step was cut short by another client")
}

func newRestartCommand() *cobra.Command {
	var (
		name   string
		paused bool
	)
	s := &search{searchFlags: new(searchFlags)}
	cmd := &cobra.Command{
		Use:   "restart",
		Short: "Rebuild the program, and search it from the start",
		Long: `Restart rebuilds the program and replaces it. If the build fails, the old program stays.

It then goes to the first match of the last text, as next does. If there is no text, or the
program was running with no search on, the new program just runs.`,
		Args: exactArgs(0, "restart takes no argument; for another text, use 'restart --paused' and then find"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(s.check(cmd.Flags()), s.output.check()); err != nil {
				return usageError(cmd, "%v", err)
			}
			endpoint, err := client.Lookup(".", name)
			if err != nil {
				return err
			}
			s.connection, err = joinDaemon(cmd.Context(), endpoint)
			if err != nil {
				return err
			}
			defer s.disconnect()
			return s.restartProgram(cmd.Context(), paused)
		},
	}
	cmd.Flags().BoolVar(&paused, "paused", false, "hold the new program before its first instruction")
	s.add(cmd.Flags())
	addNameFlag(cmd.Flags(), &name)
	return cmd
}

// restartProgram replaces the daemon's program. Unless paused is set, it then searches the new program or lets it run.
func (s *search) restartProgram(ctx context.Context, paused bool) error {
	before := s.State()
	wasRunningFreely := before.Status == api.Running && !before.Searching
	state, err := s.startProgram(ctx, api.MethodRestart, holdAtEntry, &s.output)
	if err != nil {
		return err
	}
	ctx, release := withInterrupt(ctx)
	defer release()
	return s.output.write(func(out render.Output) error {
		w := report.To(out)
		if !paused && !wasRunningFreely && state.Query != nil {
			w.Restarted(state)
			return s.reportMatches(ctx, state, w)
		}
		render.Warn(w, state.Program.Warnings)
		if paused {
			w.Status(state)
			return nil
		}
		return s.callAndShowState(ctx, api.MethodContinue, nil, w)
	})
}

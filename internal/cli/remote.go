package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/render"
)

// remoteCommands act on a program that another rtsearch runs.
func remoteCommands() []*cobra.Command {
	return []*cobra.Command{
		newNextCommand(),
		newStackCommand(),
		newEvalCommand(),
		changing("continue", "Let the program run on, without searching", api.MethodContinue),
		changing("pause", "Pause the program wherever it is", api.MethodPause),
		muting("mute", "Pass over the matches of a line; by default, that of the present match", api.MethodMute),
		muting("unmute", "Undo mute for a line; by default, for all", api.MethodUnmute),
		newStatusCommand(),
		remote("stop", "End the program, or leave one that was attached to", stop),
	}
}

type remoteAction func(ctx context.Context, l *link, args []string, report render.Report) error

// remote returns a command that performs an action on this module's daemon.
func remote(use, short string, action remoteAction) *cobra.Command {
	var (
		name   string
		output outputFlags
	)
	cmd := &cobra.Command{Use: use, Short: short, Args: exactly(0, use+" takes no argument")}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		endpoint, err := client.Lookup(".", name)
		if err != nil {
			return err
		}
		l, err := join(cmd.Context(), endpoint)
		if err != nil {
			return err
		}
		defer l.close()
		return output.report(func(report render.Report) error { return action(cmd.Context(), l, args, report) })
	}
	addNameFlag(cmd.Flags(), &name)
	output.add(cmd.Flags())
	return cmd
}

// changing returns a command that performs a method, and shows the state after it.
func changing(use, short, method string) *cobra.Command {
	return remote(use, short, func(ctx context.Context, l *link, _ []string, report render.Report) error {
		return l.change(ctx, method, nil, report)
	})
}

func (l *link) change(ctx context.Context, method string, params any, report render.Report) error {
	state, err := l.Do(ctx, method, params)
	if err == nil {
		report.Status(state)
	}
	return err
}

func muting(name, short, method string) *cobra.Command {
	cmd := remote(name+" [FILE:LINE]", short, func(ctx context.Context, l *link, args []string, report render.Report) error {
		line, err := parseLine(strings.Join(args, " "))
		if err != nil {
			return err
		}
		return l.change(ctx, method, line, report)
	})
	cmd.Args = nil
	return cmd
}

// parseLine reads FILE:LINE, or FILE:LINE:COLUMN as a match shows it.
func parseLine(text string) (line api.Line, err error) {
	parts := linePattern.FindStringSubmatch(text)
	if text == "" {
		return line, nil
	} else if parts == nil {
		return line, fmt.Errorf("%q is not of the form FILE:LINE", text)
	}
	line.Line, _ = strconv.Atoi(parts[2])
	line.File, err = filepath.Abs(parts[1])
	return line, err
}

var linePattern = regexp.MustCompile(`^(.+?):(\d{1,9})(:\d+)?:?$`)

func stop(ctx context.Context, l *link, _ []string, report render.Report) error {
	state, err := l.Do(ctx, api.MethodStop, nil)
	if err != nil {
		return err
	}
	if <-l.Done(); state.Exit != nil {
		report.Exit(state.Exit)
	}
	return nil
}

func newNextCommand() *cobra.Command {
	var name string
	s := &search{searchFlags: new(searchFlags)}
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Go to the next match, and leave the program paused there",
		Args:  exactly(0, "next takes no argument; for another text, use find"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.check(cmd.Flags()); err != nil {
				return usageError(cmd, "%v", err)
			}
			endpoint, err := client.Lookup(".", name)
			if err != nil {
				return err
			}
			return s.remotely(cmd.Context(), endpoint)
		},
	}
	s.add(cmd.Flags())
	addNameFlag(cmd.Flags(), &name)
	return cmd
}

func newStackCommand() *cobra.Command {
	var scope api.Scope
	cmd := remote("stack", "Show the stack of the paused program", func(ctx context.Context, l *link, _ []string, report render.Report) error {
		var stack api.Stack
		err := l.Call(ctx, api.MethodStack, scope, &stack)
		if err == nil {
			report.Stack(&stack, stack.Focus)
		}
		return err
	})
	cmd.Flags().Int64Var(&scope.Goroutine, "goroutine", 0, "show goroutine `ID` instead of the one that stopped")
	return cmd
}

func newEvalCommand() *cobra.Command {
	var (
		params api.EvalParams
		frame  int
		cmd    *cobra.Command
	)
	cmd = remote("eval EXPR", "Show the value of a Go expression in the paused program", func(ctx context.Context, l *link, args []string, report render.Report) error {
		if params.Expr = args[0]; cmd.Flags().Changed("frame") {
			params.Frame = &frame
		}
		var v api.Variable
		err := l.Call(ctx, api.MethodEval, params, &v)
		if err == nil {
			report.Variables(v)
		}
		return err
	})
	cmd.Args = exactly(1, "eval takes one expression, in quotes if it has spaces")
	cmd.Flags().IntVar(&frame, "frame", 0, "evaluate in frame `N` of the stack")
	cmd.Flags().Int64Var(&params.Goroutine, "goroutine", 0, "evaluate in goroutine `ID` instead of the one that stopped")
	return cmd
}

func newStatusCommand() *cobra.Command {
	var (
		name   string
		output outputFlags
	)
	cmd := &cobra.Command{Use: "status", Short: "Show what each program of this module is doing", Args: exactly(0, "status takes no argument")}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		endpoints, err := client.List(".")
		if len(endpoints) == 0 || name != "" {
			endpoints = make([]api.Endpoint, 1)
			endpoints[0], err = client.Lookup(".", name)
		}
		if errors.Is(err, client.ErrNoDaemon) {
			return &exitError{exitNotFound, err.Error()}
		} else if err != nil {
			return err
		}
		return output.report(func(report render.Report) error {
			for _, endpoint := range endpoints {
				l, err := join(cmd.Context(), endpoint)
				if err != nil {
					return fmt.Errorf("%s: %w", endpoint.Name, err)
				}
				report.Status(l.State())
				l.close()
			}
			return nil
		})
	}
	addNameFlag(cmd.Flags(), &name)
	output.add(cmd.Flags())
	return cmd
}

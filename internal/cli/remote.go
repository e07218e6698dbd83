package cli

// This file has the short commands that act on the program of another rtsearch process.
// Each finds that process's daemon, sends a request, and prints the answer.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// remoteCommands returns the commands that act on a daemon, in the order of the help,
// and then those that lead to the daemon of another machine.
func remoteCommands() []*cobra.Command {
	commands := []*cobra.Command{
		newNextCommand(),
		newBackCommand(),
		newStackCommand(),
		newLocalsCommand(),
		newEvalCommand(),
		newStepCommand(),
		newMethodCommand("continue", "Let the program run on, without searching", api.MethodContinue),
		newMethodCommand("pause", "Pause the program wherever it is", api.MethodPause),
		newRestartCommand(),
		newMuteCommand("mute", "Pass over the matches of a line; by default, that of the present match", api.MethodMute),
		newMuteCommand("unmute", "Undo mute for a line; by default, for all", api.MethodUnmute),
		newStatusCommand(),
		newRemoteCommand("stop", "End the program, or leave one that was attached to", stopDaemon),
	}
	for _, cmd := range commands {
		addVia(cmd)
	}
	return append(commands, newConnectCommand(), newRelayCommand())
}

// A remoteAction does the work of a command, once the command is connected to the daemon.
type remoteAction func(ctx context.Context, c *connection, args []string, w report.Writer) error

// newRemoteCommand returns a command that performs an action on this module's daemon.
// It takes no argument, unless the caller replaces its Args.
func newRemoteCommand(use, short string, action remoteAction) *cobra.Command {
	var (
		name   string
		output outputFlags
	)
	cmd := &cobra.Command{Use: use, Short: short, Args: exactArgs(0, use+" takes no argument")}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		endpoint, err := client.Lookup(".", name)
		if err != nil {
			return err
		}
		c, err := joinDaemon(cmd.Context(), endpoint)
		if err != nil {
			return err
		}
		defer c.disconnect()
		return output.write(func(out render.Output) error { return action(cmd.Context(), c, args, report.To(out)) })
	}
	addNameFlag(cmd.Flags(), &name)
	output.add(cmd.Flags())
	return cmd
}

// newMethodCommand returns a command that calls a method of the API with no parameters, and shows the state
// after it.
func newMethodCommand(use, short, method string) *cobra.Command {
	return newRemoteCommand(use, short, func(ctx context.Context, c *connection, _ []string, w report.Writer) error {
		return c.callAndShowState(ctx, method, nil, w)
	})
}

// callAndShowState calls a method of the API, and shows the state that it answers with.
func (c *connection) callAndShowState(ctx context.Context, method string, params any, w report.Writer) error {
	state, err := c.Do(ctx, method, params)
	if err == nil {
		w.Status(state)
	}
	return err
}

// newMuteCommand returns mute or unmute.
func newMuteCommand(name, short, method string) *cobra.Command {
	cmd := newRemoteCommand(name+" [FILE:LINE]", short, func(ctx context.Context, c *connection, args []string, w report.Writer) error {
		line, err := parseLine(strings.Join(args, " "))
		if err != nil {
			return err
		}
		return c.callAndShowState(ctx, method, line, w)
	})
	cmd.Args = nil
	return cmd
}

// stopDaemon is the action of stop. It waits until the daemon has closed the connection.
func stopDaemon(ctx context.Context, c *connection, _ []string, w report.Writer) error {
	state, err := c.Do(ctx, api.MethodStop, nil)
	if err != nil {
		return err
	}
	<-c.Done()
	if state.Exit != nil {
		w.Exit(state.Exit)
	}
	return nil
}

func newNextCommand() *cobra.Command {
	var name string
	s := &search{searchFlags: new(searchFlags)}
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Go to the next match, and leave the program paused there",
		Args:  exactArgs(0, "next takes no argument; for another text, use find"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.check(cmd.Flags()); err != nil {
				return usageError(cmd, "%v", err)
			}
			endpoint, err := client.Lookup(".", name)
			if err != nil {
				return err
			}
			return s.runOnDaemon(cmd.Context(), endpoint)
		},
	}
	s.add(cmd.Flags())
	addNameFlag(cmd.Flags(), &name)
	return cmd
}

func newStackCommand() *cobra.Command {
	var scope api.Scope
	showStack := func(ctx context.Context, c *connection, _ []string, w report.Writer) error {
		var stack api.Stack
		err := c.Call(ctx, api.MethodStack, scope, &stack)
		if err == nil {
			w.Stack(&stack, stack.Focus)
		}
		return err
	}
	cmd := newRemoteCommand("stack", "Show the stack of the paused program", showStack)
	cmd.Flags().Int64Var(&scope.Goroutine, "goroutine", 0, "show goroutine `ID` instead of the one that stopped")
	return cmd
}

func newStatusCommand() *cobra.Command {
	var (
		name   string
		output outputFlags
	)
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what each program of this module is doing",
		Args:  exactArgs(0, "status takes no argument"),
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		endpoints, err := client.List(".")
		if len(endpoints) == 0 || name != "" { // Lookup finds the named daemon, or says that there is none
			endpoints = make([]api.Endpoint, 1)
			endpoints[0], err = client.Lookup(".", name)
		}
		if errors.Is(err, client.ErrNoDaemon) {
			return &exitError{exitNotFound, err.Error()}
		} else if err != nil {
			return err
		}
		return output.write(func(out render.Output) error {
			for _, endpoint := range endpoints {
				c, err := joinDaemon(cmd.Context(), endpoint)
				if err != nil {
					return fmt.Errorf("%s: %w", endpoint.Name, err)
				}
				report.To(out).Status(c.State())
				c.disconnect()
			}
			return nil
		})
	}
	addNameFlag(cmd.Flags(), &name)
	output.add(cmd.Flags())
	return cmd
}

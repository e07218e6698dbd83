package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

func newMergeCommand() *cobra.Command {
	var (
		output outputFlags
		page   pageFlag
	)
	cmd := &cobra.Command{
		Use:   "merge [flags] FILE...",
		Short: "Join the traces of several programs into one route",
		Long: `Merge reads what 'rtsearch trace --json' has written, and orders the steps by the clock.
With one FILE, it shows that trace again.`,
		Example: `  rtsearch trace --json -o web.json zq-marmalade ./cmd/web
  rtsearch trace --json -o worker.json zq-marmalade ./cmd/worker
  rtsearch merge --html route.html web.json worker.json`,
		DisableFlagsInUseLine: true,
	}
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 {
			return usageError(cmd, "there is no trace to merge")
		}
		if !output.json && isTrace(output.file) {
			return fmt.Errorf("-o would overwrite the trace %s with text", output.file)
		}
		route, err := merge(files)
		if err := errors.Join(err, page.check(&output)); err != nil {
			return err
		}
		return output.report(func(report render.Report) error {
			report.Tracing(route.Query)
			warn(report, route.Warnings)
			report.Route(route)
			if err := page.write(route); err != nil || len(route.Steps) > 0 {
				return err
			}
			return &exitError{exitNotFound, "none of these traces has a match"}
		})
	}
	page.add(cmd.Flags(), "route")
	output.add(cmd.Flags())
	return cmd
}

func merge(files []string) (*trace.Route, error) {
	var routes []*trace.Route
	for _, file := range files {
		route, err := readTrace(file)
		if err != nil {
			if holds(file, readMutants) {
				err = fmt.Errorf("%s holds mutants; use 'rtsearch mutate --merge'", file)
			}
			return nil, err
		}
		routes = append(routes, route)
	}
	return trace.Merge(routes...)
}

func readTrace(file string) (*trace.Route, error) { return readStored(file, trace.Read) }

func readStored[T any](file string, read func(io.Reader) (*T, error)) (*T, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	stored, err := read(bytes.NewReader(bytes.TrimPrefix(data, []byte(source.ByteOrderMark))))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return stored, nil
}

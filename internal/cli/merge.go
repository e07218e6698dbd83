package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newMergeCommand() *cobra.Command {
	var (
		output outputFlags
		shown  routeFlags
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
		route, err := mergeTraces(files)
		if err := errors.Join(err, shown.check(&output)); err != nil {
			return err
		}
		return output.write(func(out render.Output) error {
			tracereport.Begin(out, route.Query)
			if err := shown.write(out, route); err != nil || len(route.Steps) > 0 {
				return err
			}
			return &exitError{exitNotFound, "none of these traces has a match"}
		})
	}
	shown.add(cmd.Flags())
	output.add(cmd.Flags())
	return cmd
}

// mergeTraces reads the traces in some files, and joins them into one route.
func mergeTraces(files []string) (*trace.Route, error) {
	var routes []*trace.Route
	for _, file := range files {
		route, err := readFileWith(file, trace.Read)
		if err != nil {
			if isMutateReport(file) {
				err = fmt.Errorf("%s holds mutants; use 'rtsearch mutate --merge'", file)
			}
			return nil, err
		}
		routes = append(routes, route)
	}
	return trace.Merge(routes...)
}

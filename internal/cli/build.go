package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newBuildCommand() *cobra.Command {
	var path string
	options := instrument.Options{Optimize: true, Foreign: true, Standalone: true}
	cmd := &cobra.Command{
		Use:   "build [flags] -o BINARY [PACKAGE]",
		Short: "Build a probed binary, which also runs on its own",
		Long: `Build compiles PACKAGE with probes, and optimised. The binary runs like any other.
Search it with 'rtsearch attach PID', or with the --exec flag of find and run.

With --buildmode plugin it makes a plugin, which a probed program can load and is searched in.`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if path == "" || len(args) > 1 && !instrument.NamesFiles(args) {
				return usageError(cmd, "build takes -o BINARY, and at most one package")
			}
			series, err := buildWithProgress(cmd.Context(), args, options, new(outputFlags))
			if err != nil {
				return err
			}
			defer series.Close()
			render.Warn(render.NewText(os.Stdout, os.Stderr), series.Warnings())
			return series.Binaries[0].Save(path)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the binary to `BINARY`")
	cmd.Flags().StringVar(&options.BuildMode, "buildmode", "", "build `MODE`, as for go build: exe, pie or plugin")
	addBuildFlags(cmd.Flags(), &options)
	return cmd
}

// buildWithProgress builds PACKAGE without a daemon, and shows the progress. Ctrl-C cancels the build.
func buildWithProgress(
	ctx context.Context, patterns []string, options instrument.Options, output *outputFlags,
) (*instrument.Series, error) {
	ctx, release := withInterrupt(ctx)
	defer release()
	progress := output.startProgress()
	defer progress.Stop()
	options.Progress = progress.Compiled
	series, err := instrument.BuildSeries(ctx, patterns, options)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return series, err
}

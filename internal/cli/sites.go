package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newSitesCommand() *cobra.Command {
	var (
		options instrument.Options
		output  outputFlags
		all     bool
	)
	cmd := &cobra.Command{
		Use:   "sites [flags] [PACKAGES]",
		Short: "Show what is probed; what is not, and why",
		Long: `Sites counts the expressions of each package that may hold a text, and lists those with no
probe, with the reason. PACKAGES defaults to the whole module.`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if err := output.check(); err != nil {
				return err
			}
			ctx, stop := withInterrupt(cmd.Context())
			defer stop()
			progress := output.startProgress()
			options.Progress = progress.Compiled
			table, err := instrument.Sites(ctx, patterns, options)
			progress.Stop()
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				return err
			}
			return output.write(func(out render.Output) error {
				render.Warn(out, table.Warnings())
				report.To(out).Sites(table, all)
				return nil
			})
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&all, "all", false, "list the sites that have a probe too; --json always does")
	addBuildFlags(cmd.Flags(), &options)
	output.add(cmd.Flags())
	return cmd
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/cli/mcp"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

func newMCPCommand() *cobra.Command {
	var dir, role string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Speak the Model Context Protocol on standard input and output, for a coding agent",
		Long: `Mcp lets a coding agent start a program, ask where its texts come from, and pause it there.
The agent's client starts this command. The programs end when the client goes.`,
		Example: "  claude mcp add rtsearch -- rtsearch mcp",
		Args:    exactArgs(0, "mcp takes no argument; give a folder with --dir"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, release := withInterrupt(cmd.Context())
			defer release()
			if role != "" {
				return host.Run(ctx, role)
			}
			dir, err := environ.WorkingFolder(dir)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, mcp.Config{Dir: dir, Version: readVersions().Version, Ask: askForAgent})
		},
	}
	cmd.Flags().StringVar(&dir, "dir", ".", "the project's `FOLDER`, for a client that starts the command elsewhere")
	cmd.Flags().StringVar(&role, "role", "", "be a process that the server starts")
	cmd.Flag("role").Hidden = true
	return cmd
}

// askForAgent chooses among the records of some runs as the command where does.
func askForAgent(runs []recordstore.Run, text string) (*answers.Report, []string, error) {
	return askRuns(runs, text, new(whereFlags).ask)
}

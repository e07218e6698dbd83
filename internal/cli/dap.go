package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/stdio"
)

func newDAPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Speak the Debug Adapter Protocol on standard input and output, for an editor",
		Args:  exactArgs(0, "dap takes no argument"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, release := withInterrupt(cmd.Context())
			defer release()
			return stdio.Serve(ctx, os.Stdin, os.Stdout)
		},
	}
}

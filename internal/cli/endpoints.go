package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newEndpointsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "endpoints",
		Short: "Print the address and token of each daemon here, as JSON",
		Long: `Endpoints is for clients of the API. It prints a "listening" event for each daemon of
this module, and of the modules below this folder. It connects to none.`,
		Args: exactArgs(0, "endpoints takes no argument"),
		RunE: func(*cobra.Command, []string) error {
			endpoints, err := client.ListTree(".")
			if err != nil {
				return err
			}
			w := report.To(render.NewJSON(os.Stdout))
			for _, endpoint := range endpoints {
				w.Listening(endpoint, new(api.State))
			}
			return w.Err()
		},
	}
}

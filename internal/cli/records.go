package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A runEvent describes a run that has a record.
type runEvent struct {
	Event string `json:"event"`
	recordstore.Config
	Record  string    `json:"record"`
	Running bool      `json:"running"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Session int       `json:"session,omitempty"`
}

func newRecordsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "records",
		Short: "Print each run here that has a record, as JSON",
		Long: `Records is for editors and scripts. It prints a "run" event for each record of this
module, and of the modules below this folder. Running programs come first, and then the
latest runs. It reads no record.`,
		Args: exactArgs(0, "records takes no argument"),
		RunE: func(*cobra.Command, []string) error {
			runs, err := recordstore.ListTree(".")
			if err != nil && len(runs) == 0 {
				return fmt.Errorf("cannot list the records: %w", err)
			}
			out := render.NewJSON(os.Stdout)
			for _, run := range runs {
				out.Emit(runEvent{
					Event:   "run",
					Config:  run.Config,
					Record:  run.Path,
					Running: run.Running,
					Started: run.Started,
					Ended:   run.Ended,
					Session: run.Session,
				})
			}
			return out.Err()
		},
	}
}

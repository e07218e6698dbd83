package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newForgetCommand() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "forget",
		Short: "Delete the records of this module's runs",
		Long: `Run, find and trace keep a record of the texts that a program has handled, for where. It
holds the program's secrets, and is kept for a day. Forget erases the records of this
module now. A program that is running goes on, and records nothing until it is restarted.`,
		Args: exactArgs(0, "forget takes no argument"),
		RunE: func(*cobra.Command, []string) error { return output.write(forget) },
	}
	output.add(cmd.Flags())
	return cmd
}

// A forgottenEvent says what forget has done.
type forgottenEvent struct {
	Event   string   `json:"event"`
	Records int      `json:"records"`
	Running []string `json:"running,omitempty"` // the names of the programs that go on with no record
}

// forget removes the records of the current module, and reports that.
func forget(out render.Output) (err error) {
	event := forgottenEvent{Event: "forgotten"}
	runs, _ := recordstore.List(".") // Forget reports the same error
	for _, run := range runs {
		if run.Running {
			event.Running = append(event.Running, run.Name)
		}
	}
	slices.Sort(event.Running)
	event.Records, err = recordstore.Forget(".")
	if err != nil && event.Records == 0 {
		return err
	}
	switch out := out.(type) {
	case *render.JSON:
		out.Emit(event)
	case *render.Text:
		event.writeText(out)
	}
	return err
}

func (e forgottenEvent) writeText(out *render.Text) {
	if e.Records == 0 {
		out.Printf("This module has no record.\n")
		return
	}
	out.Printf("Deleted %s.\n", render.Count(e.Records, "record"))
	for _, name := range e.Running {
		out.Printf("%s runs on, and records nothing until it is restarted.\n", render.Escape(name))
	}
}

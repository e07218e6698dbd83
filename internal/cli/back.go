package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/render"
)

func newBackCommand() *cobra.Command {
	var name string
	s := &search{searchFlags: new(searchFlags)}
	cmd := &cobra.Command{
		Use:   "back [N]",
		Short: "Pause at the line behind the text of the latest match, such as an error's birth",
		Long: `Back searches for the line behind the text of the latest match, or for answer N if there
are several. A server that has run the line for a request runs on, and you repeat that
request. Any other program is restarted.`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := parseAnswerNumber(strings.Join(args, " "))
			if err := cmp.Or(err, s.check(cmd.Flags())); err != nil {
				return usageError(cmd, "%v", err)
			}
			endpoint, err := client.Lookup(".", name)
			if err != nil {
				return err
			}
			pause, err := choosePause(cmd.Context(), endpoint, number)
			if err != nil {
				return err
			}
			render.NewText(os.Stderr, os.Stderr).Notef("this %s", render.Escape(pause.Plan))
			s.pause, s.restart = pause, pause.Trigger == ""
			return s.runOnDaemon(cmd.Context(), endpoint)
		},
	}
	s.add(cmd.Flags())
	addNameFlag(cmd.Flags(), &name)
	return cmd
}

// choosePause returns the pause of an answer for the latest match of a daemon. See [api.WhereResult.Choose].
func choosePause(ctx context.Context, endpoint api.Endpoint, number int) (*api.Pause, error) {
	c, err := joinDaemon(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	defer c.disconnect()
	result, err := c.behind(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := result.Choose(number)
	_, noFirst := result.Choose(1)
	switch {
	case err != nil && number == 0 && noFirst == nil && c.State().Status == api.Running:
		return nil, fmt.Errorf("the program is running, and %w; 'rtsearch back 1' pauses there again", err)
	case err != nil:
		return nil, err
	}
	return chosen.Pause, nil
}

// behindOnlyMatch returns the best answer for the match of a search that reports only one. It returns nil
// if there is no answer, or if it is the match's own line. A search for many matches would be too slow with it.
func (s *search) behindOnlyMatch(ctx context.Context, stop *api.Stop) *api.Answer {
	if s.all || s.max > 1 {
		return nil
	}
	result, err := s.behind(ctx)
	if err != nil || len(result.Answers) == 0 {
		return nil
	}
	best := &result.Answers[0]
	if best.File == stop.Match.File && best.Line == stop.Match.Line {
		return nil
	}
	return best
}

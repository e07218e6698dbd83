package cli

// This file reads the command line of where, and writes its report. where_records.go
// answers from the records that exist, and where_run.go runs the program for a new one.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// whereFlags holds the flags and the arguments of where.
type whereFlags struct {
	programFlags
	texts    []string // the values of -e
	max      int
	timeout  time.Duration
	output   outputFlags
	html     htmlFlag
	via      viaFlags
	services []string // as in [api.WhereParams], once parse has made the folders absolute

	text       string
	readsStdin bool // TEXT is "-"
	mustRun    bool // the command line says how to run the program, so no earlier run is meant
}

func newWhereCommand() *cobra.Command {
	f := new(whereFlags)
	cmd := &cobra.Command{
		Use:   "where [flags] TEXT [PACKAGE] [-- ARGS]",
		Short: "Name the line behind a TEXT that has been shown",
		Long: `Where names the line of code, template or data that is behind TEXT. Paste the text as you
saw it, with its times and ids; colours, tags and spacing do not matter. With - for TEXT,
it is read from standard input.

With no PACKAGE, where answers from the record of this module's running program, which it
does not pause, or else of its last run. With a PACKAGE, build flags or ARGS, or if there
is no record, it first runs the program, until that ends or you press Ctrl-C.

Words that have come through HTTP, gRPC or a database are followed into the service that
made them, if that has run under rtsearch too, in any folder.

The exit code is 0 if TEXT was shown, 1 if there is at most a near answer, and 2 on trouble.`,
		Example: `  rtsearch where "14:03:11 job 4711 failed: no such table"
  rtsearch where --html answer.html "Only 3 left in stock" ./cmd/shop
  rtsearch where --test "bad id 7" ./...`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true", takesText: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.texts, "text", "e", nil, "ask for `TEXT`, which may start with -")
	flags.IntVar(&f.max, "max", 0, "show up to `N` answers (default 5, or all with --json and --html)")
	f.output.add(flags)
	f.html.add(flags, "answer")
	addNameFlag(flags, &f.config.Name)
	flags.StringSliceVar(&f.services, "services", nil,
		"ask these programs too, and follow the text into no others: a `LIST` of names and folders, or none")
	f.via.add(flags)
	flags.DurationVar(&f.timeout, "timeout", 0, "if the program has to be run, end it after `DURATION`, such as 30s")
	f.addBuildOrExec(flags)
	return cmd
}

// parse takes the text, the package and the arguments of the program from args, and checks the flags.
func (f *whereFlags) parse(cmd *cobra.Command, args []string) error {
	args = slices.Concat(f.texts, f.takeProgramArgs(cmd, args))
	switch {
	case len(f.texts) > 1:
		return errors.New("-e takes one text")
	case len(args) == 0 && len(f.config.Args) > 0:
		return errors.New("there is no text before --; a text that starts with - needs -e")
	case len(args) == 0:
		return errors.New("there is no text to ask for")
	case !isPackage(args[1:], f.config.Options):
		return errors.New("too many arguments: quote a text that has spaces, and put the program's arguments after --")
	case cmd.Flags().Changed("max") && f.max < 1:
		return errors.New("--max must be at least 1")
	case f.timeout < 0:
		return errors.New("--timeout cannot be negative")
	case slices.Contains(f.services, "") || cmd.Flags().Changed("services") && len(f.services) == 0:
		return errors.New("--services takes names of programs, folders such as ../api, or none")
	case slices.Contains(f.services, api.NoServices) && len(f.services) > 1:
		return errors.New("--services takes either none, or programs")
	}
	for i, service := range f.services {
		if !filepath.IsLocal(service) || service == "." || strings.ContainsAny(service, `/\`) {
			f.services[i] = paths.Resolve(service)
		}
	}
	f.text = args[0]
	f.readsStdin = f.text == "-" && len(f.texts) == 0
	f.mustRun = len(args) > 1 || len(f.config.Args) > 0 || givenAmong(cmd.Flags(), new(programFlags).addBuildOrExec) != ""
	if err := f.via.parse(cmd.Flags()); err != nil {
		return err
	}
	if f.mustRun && f.via.command != nil {
		return errViaStartsNothing
	}
	return f.takePackage(cmd.Flags(), args[1:])
}

func (f *whereFlags) run(ctx context.Context) (err error) {
	if f.readsStdin {
		f.text, err = readPaste(os.Stdin)
		if err != nil {
			return err
		}
	}
	if err := errors.Join(answer.CheckText(f.text), f.output.check(), f.html.check(&f.output)); err != nil {
		return err
	}
	if f.via.command != nil {
		return f.answerVia(ctx)
	}
	chosen, err := chosenRuns(f.services)
	if err != nil {
		return err
	}
	if f.mustRun {
		return f.runAndAnswer(ctx)
	}
	report, warnings, err := f.askAll(ctx, chosen)
	switch {
	case err != nil:
		return err
	case report == nil:
		return f.runAndAnswer(ctx)
	}
	return f.output.write(func(out render.Output) error {
		render.Warn(out, warnings)
		return f.writeReport(out, report)
	})
}

// askAll returns the better of the reports from the connected programs and from the records here, or nil if there are neither.
func (f *whereFlags) askAll(ctx context.Context, chosen []recordstore.Run) (_ *answers.Report, warnings []string, _ error) {
	connected, connectedErr := f.askConnected(ctx)
	runs, err := listRuns(ctx, f.config.Name, chosen)
	switch {
	case connected != nil && (len(runs) == 0 || gradeOf(connected.WhereResult) == gradeWrittenOut):
		return connected, nil, nil
	case len(runs) == 0:
		return nil, nil, cmp.Or(connectedErr, err)
	}
	report, warnings, err := askRuns(runs, f.text, f.ask)
	if connected != nil && (err != nil || gradeOf(connected.WhereResult) >= gradeOf(report.WhereResult)) {
		return connected, warnings, nil
	}
	if connectedErr != nil {
		warnings = append(warnings, connectedErr.Error())
	}
	return report, warnings, err
}

// ask returns what the record at a path says of a text, together with the records that the text leads into.
func (f *whereFlags) ask(path, text string) (*api.WhereResult, error) {
	services := f.services
	// The text of a program that --services names may lead back into this module.
	own, _ := recordstore.List(".")
	if len(services) > 0 && len(own) > 0 && !slices.ContainsFunc(own, func(run recordstore.Run) bool { return run.Path == path }) {
		services = append(slices.Clone(services), paths.LookupRoots(".")[0])
	}
	return daemon.Where(path, api.WhereParams{Text: text, Services: services})
}

// readPaste reads a text to its end, and drops the line break after its last line.
func readPaste(in *os.File) (string, error) {
	if console.IsTerminal(in) {
		fmt.Fprintln(os.Stderr, errorPrefix+"paste the text, and then press Enter and Ctrl-D")
	}
	const limit = answer.MaxText + len("\r\n")
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the text: %w", err)
	case len(data) > limit:
		return "", fmt.Errorf("the text is over the limit of %d bytes; paste a few lines of it", answer.MaxText)
	}
	return strings.TrimRight(string(data), "\r\n"), nil
}

// writeReport writes a report and its page. It returns an [*exitError] if there is no exact answer.
func (f *whereFlags) writeReport(out render.Output, report *answers.Report) error {
	report.Limit = f.max
	report.Write(out)
	if err := f.html.write(report); err != nil {
		return err
	}
	if !report.Found() {
		return &exitError{code: exitNotFound}
	}
	return nil
}

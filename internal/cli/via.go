package cli

// This file lets commands reach a program in a container or on another machine. where_via.go does the same for where.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/relay"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// viaFlags say how to reach another machine.
type viaFlags struct {
	line    string
	maps    []string
	command []string // the words of line, once parse has run
}

func (f *viaFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.line, "via", "", "reach the program through `COMMAND`, such as 'docker exec -i app' or 'ssh host'")
	f.addMap(flags)
}

func (f *viaFlags) addMap(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.maps, "map", nil, "take a folder there for one here, as `REMOTE=LOCAL`, if paths are not found; repeatable")
}

// parse checks the flags, and splits the command.
func (f *viaFlags) parse(flags *pflag.FlagSet) (err error) {
	f.command, err = shell.Split(f.line)
	switch {
	case err != nil:
		return fmt.Errorf("--via: %w", err)
	case flags.Changed("via") && len(f.command) == 0:
		return errors.New("--via is empty")
	case len(f.maps) > 0 && len(f.command) == 0:
		return errors.New("--map needs --via")
	}
	return nil
}

// args returns the flags as they were given.
func (f *viaFlags) args() []string {
	args := []string{"--via", f.line}
	for _, rule := range f.maps {
		args = append(args, "--map", rule)
	}
	return args
}

// config returns the configuration for the command and the rules.
func (f *viaFlags) config() (relay.Config, error) {
	config := relay.Config{Command: f.command, Interactive: inForeground()}
	config.Waiting = func(said string) {
		render.NewText(os.Stderr, os.Stderr).Notef("waiting for %s, which says: %s", render.Escape(f.command[0]), render.Escape(said))
	}
	for _, rule := range f.maps {
		remote, local, _ := strings.Cut(rule, "=")
		if remote == "" || local == "" {
			return config, fmt.Errorf("--map takes REMOTE=LOCAL, such as /app/web=./web, and not %q", rule)
		}
		config.Rules = append(config.Rules, relay.Rule{Remote: remote, Local: local})
	}
	return config, nil
}

// withProxy calls use while a program of the other machine is served as one of this module's. name says which program.
func (f *viaFlags) withProxy(ctx context.Context, name string, use func(*relay.Proxy) error) error {
	config, err := f.config()
	if err != nil {
		return err
	}
	dialing, release := withInterrupt(ctx)
	proxy, err := relay.Listen(dialing, config, name)
	release()
	if err != nil {
		return err
	}
	err = proxy.Register()
	if err == nil {
		err = use(proxy)
	}
	failure := proxy.Close()
	if errors.Is(err, client.ErrClosed) {
		return cmp.Or(failure, err)
	}
	return err
}

// addVia gives --via to a command that finds its daemon by --name. With that flag, the command gets the name of a proxy.
func addVia(cmd *cobra.Command) {
	f := new(viaFlags)
	f.add(cmd.Flags())
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.parse(cmd.Flags()); err != nil {
			return usageError(cmd, "%v", err)
		}
		if f.command == nil {
			return run(cmd, args)
		}
		if startsProgram(cmd, args) {
			return usageError(cmd, "%v", errViaStartsNothing)
		}
		name := cmd.Flags().Lookup("name").Value
		return f.withProxy(cmd.Context(), name.String(), func(proxy *relay.Proxy) error {
			if err := name.Set(proxy.Endpoint.Name); err != nil {
				return err
			}
			return run(cmd, args)
		})
	}
}

var errViaStartsNothing = errors.New("--via starts no program, so it takes no PACKAGE, build flags or ARGS; quote a text that has spaces")

// startsProgram reports whether the command line of a command that takes a TEXT says how to start a program.
func startsProgram(cmd *cobra.Command, args []string) bool {
	if cmd.Annotations[takesProgramArgs] == "" {
		return false
	}
	hasPackage := len(args) > 1 || len(args) > 0 && cmd.Flags().Changed("text")
	return hasPackage || cmd.ArgsLenAtDash() >= 0 || givenAmong(cmd.Flags(), new(programFlags).addBuildOrExec) != ""
}

func newConnectCommand() *cobra.Command {
	var (
		via    viaFlags
		name   string
		output outputFlags
	)
	cmd := &cobra.Command{
		Use:   "connect [flags] -- COMMAND...",
		Short: "Reach a program in a container or on another machine, as if it ran here",
		Long: `Connect runs COMMAND, which has to lead to where 'rtsearch exec' or 'rtsearch run' has
started a program. Until Ctrl-C, where, find, the other commands and editors reach that
program from any folder of this module, with the paths of this checkout.

COMMAND gets the words "rtsearch relay" appended, and must pass its standard streams on. If
rtsearch is not on the PATH there, end COMMAND with its path. For one command, use --via.`,
		Example: `  rtsearch connect -- docker exec -i shop
  rtsearch connect -- ssh staging /opt/bin/rtsearch`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "connect takes a command, such as: rtsearch connect -- docker exec -i app")
			}
			if err := output.check(); err != nil {
				return err
			}
			via.command = args
			return via.withProxy(cmd.Context(), name, func(proxy *relay.Proxy) error {
				return output.writeSecret(func(out render.Output) error { return stayConnected(cmd.Context(), proxy, out) })
			})
		},
	}
	cmd.Flags().SetInterspersed(false) // The flags after COMMAND's first word are its own, even with no "--".
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&name, "name", "", "the `NAME` of the program, if several run there")
	via.addMap(cmd.Flags())
	output.add(cmd.Flags())
	return cmd
}

// stayConnected announces a proxy, and waits until Ctrl-C or until the proxy ends.
// It returns [client.ErrClosed] if the daemon has gone and its program is not known to have ended.
func stayConnected(ctx context.Context, proxy *relay.Proxy, out render.Output) error {
	ctx, release := withInterrupt(ctx)
	defer release()
	c, err := joinDaemon(ctx, proxy.Endpoint)
	if err != nil {
		return err
	}
	defer c.disconnect()
	const format = "connected to %s; ask it with 'rtsearch where TEXT', and leave it running with Ctrl-C"
	render.NewText(os.Stderr, os.Stderr).Notef(format, render.Escape(proxy.Endpoint.Name))
	if _, isJSON := out.(*render.JSON); isJSON {
		report.To(out).Listening(proxy.Endpoint, c.State())
	}
	select {
	case <-ctx.Done():
	case <-c.Done():
	}
	switch state := c.State(); {
	case state.Exit != nil:
		report.To(out).Exit(state.Exit)
	case ctx.Err() == nil && !proxy.OwnerHasLeft() && state.Status != api.Ended:
		return client.ErrClosed
	}
	return nil
}

func newRelayCommand() *cobra.Command {
	return &cobra.Command{
		Use:    relay.Subcommand,
		Short:  "Serve this machine's programs on standard input and output, for connect and --via",
		Hidden: true,
		Args:   exactArgs(0, "relay takes no argument"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := &relay.Server{Version: readVersions().String(), Where: answerRelayedQuestion}
			return server.Serve(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
}

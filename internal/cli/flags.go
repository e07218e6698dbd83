package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
)

func addQueryFlags(flags *pflag.FlagSet, q *api.Query) {
	flags.BoolVarP(&q.IgnoreCase, "ignore-case", "i", false, "ignore case")
	flags.BoolVarP(&q.WholeWord, "word", "w", false, "match whole words only")
	flags.BoolVarP(&q.Regexp, "regexp", "E", false, "TEXT is a Go regular expression")
	flags.BoolVar(&q.NoShortcuts, "exact", false, "scan a long value in full at each read, in case another process or a C thread has changed it; slow")
}

func addBuildFlags(flags *pflag.FlagSet, options *instrument.Options) {
	flags.StringArrayVar(&options.Scope, "scope", nil, "also probe the packages that match `PATTERN`; repeatable; 'all' is every one")
	flags.BoolVar(&options.Test, "test", false, "use PACKAGE's tests instead of its main")
	flags.StringVar(&options.Tags, "tags", "", "build `TAGS`, as for go build")
	flags.StringVar(&options.LDFlags, "ldflags", "", "linker `FLAGS`, as for go build")
	flags.BoolVar(&options.Race, "race", false, "enable the race detector, as for go build")
}

// buildFlag returns the name of a build flag that was given, if any was.
func buildFlag(given *pflag.FlagSet) string {
	return changedAmong(given, func(all *pflag.FlagSet) { addBuildFlags(all, new(instrument.Options)) })
}

// changedAmong returns the name of a flag that was given, among those that a function adds.
func changedAmong(given *pflag.FlagSet, add func(*pflag.FlagSet)) (name string) {
	all := new(pflag.FlagSet)
	add(all)
	all.VisitAll(func(flag *pflag.Flag) {
		if given.Changed(flag.Name) {
			name = flag.Name
		}
	})
	return name
}

// checkFilled reports one of some flags that was given an empty value, as from a variable that is not set.
func checkFilled(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if value := flags.Lookup(name).Value.String(); flags.Changed(name) && (value == "" || value == "[]") {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

func addNameFlag(flags *pflag.FlagSet, name *string) {
	flags.StringVar(name, "name", "", "the `NAME` of the program, among the module's several")
}

// programFlags say what to run.
type programFlags struct{ config daemon.Config }

func (f *programFlags) add(flags *pflag.FlagSet) {
	f.addProgram(flags)
	addNameFlag(flags, &f.config.Name)
}

// addProgram is for a program with no daemon, which needs no name.
func (f *programFlags) addProgram(flags *pflag.FlagSet) {
	addBuildFlags(flags, &f.config.Options)
	flags.StringVar(&f.config.Exec, "exec", "", "run `BINARY`, from 'rtsearch build', instead of building")
}

// takeArgs takes the program's arguments, and returns the command's own.
func (f *programFlags) takeArgs(cmd *cobra.Command, args []string) []string {
	args, f.config.Args = splitArgs(cmd, args)
	return args
}

// splitArgs returns those before any --, and those after it.
func splitArgs(cmd *cobra.Command, args []string) (own, theirs []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func (f *programFlags) takePackage(flags *pflag.FlagSet, args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("too many arguments: put the program's arguments after --")
	case f.config.Exec != "" && len(args) > 0:
		return errors.New("--exec takes the place of PACKAGE; put the program's arguments after --")
	case f.config.Exec != "" && buildFlag(flags) != "":
		return fmt.Errorf("--exec builds nothing, so --%s cannot apply", buildFlag(flags))
	case len(args) == 1:
		f.config.Package = args[0]
	}
	return nil
}

// A filterFlag is the value of --stop.
type filterFlag api.Filter

func (f *filterFlag) String() string { return string(*f) }
func (f *filterFlag) Type() string   { return "string" }

func (f *filterFlag) Set(value string) error {
	*f = filterFlag(value)
	return api.Filter(value).Check()
}

// A lineFlag is the value of --at.
type lineFlag api.Line

func (f *lineFlag) String() string { return "" }
func (f *lineFlag) Type() string   { return "string" }

func (f *lineFlag) Set(value string) error {
	line, err := parseLine(value)
	if *f = lineFlag(line); err == nil && value == "" {
		err = errors.New("it takes FILE:LINE")
	}
	return err
}

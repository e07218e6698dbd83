package cli

// This file has the flags that several commands share, and helpers to check a command line.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// addQueryFlags adds the flags that say how a text is matched.
func addQueryFlags(flags *pflag.FlagSet, q *api.Query) {
	flags.BoolVarP(&q.IgnoreCase, "ignore-case", "i", false, "ignore case")
	flags.BoolVarP(&q.WholeWord, "word", "w", false, "match whole words only")
	flags.BoolVarP(&q.Regexp, "regexp", "E", false, "TEXT is a Go regular expression")
	flags.BoolVarP(&q.Fixed, "fixed-strings", "F", false, "match the bytes of TEXT, and not the text as it is shown")
	flags.BoolVar(&q.NoShortcuts, "exact", false,
		"scan a long value in full at each read, in case another process or a C thread has changed it; slow")
}

// addBuildFlags adds the flags that say how a program is built.
func addBuildFlags(flags *pflag.FlagSet, options *instrument.Options) {
	addScopeFlag(flags, options)
	flags.BoolVar(&options.Test, "test", false, "use the tests of PACKAGE, which may be ./..., instead of its main")
	flags.StringVar(&options.Tags, "tags", "", "build `TAGS`, as for go build")
	flags.StringVar(&options.LDFlags, "ldflags", "", "linker `FLAGS`, as for go build")
	flags.BoolVar(&options.Race, "race", false, "enable the race detector, as for go build")
}

func addScopeFlag(flags *pflag.FlagSet, options *instrument.Options) {
	flags.StringArrayVar(&options.Scope, "scope", nil,
		"also probe the packages that match `PATTERN`; repeatable; 'all' is every one")
}

// addPermitFlags adds the flags that allow a program in the sandbox more than the defaults.
func addPermitFlags(flags *pflag.FlagSet, set *permit.Set) {
	flags.StringArrayVar(&set.Write, permit.WriteFlag, nil, "let the program write to `FOLDER`; repeatable")
	flags.StringSliceVar(&set.Connect, permit.ConnectFlag, nil,
		"let the program connect to `HOST`, HOST:PORT or the path of a socket; repeatable")
}

// givenBuildFlag returns the name of a build flag that the user has given, or "".
func givenBuildFlag(given *pflag.FlagSet) string {
	return givenAmong(given, func(all *pflag.FlagSet) { addBuildFlags(all, new(instrument.Options)) })
}

// givenAmong returns the name of a flag that the user has given and that add would add to a set, or "".
func givenAmong(given *pflag.FlagSet, add func(*pflag.FlagSet)) (name string) {
	all := new(pflag.FlagSet)
	add(all)
	all.VisitAll(func(flag *pflag.Flag) {
		if given.Changed(flag.Name) {
			name = flag.Name
		}
	})
	return name
}

// firstGiven returns the first of the named flags that the user has given, or "".
func firstGiven(flags *pflag.FlagSet, names ...string) string {
	if i := slices.IndexFunc(names, flags.Changed); i >= 0 {
		return names[i]
	}
	return ""
}

// checkNotEmpty returns an error if one of the named flags was given an
// empty value. That usually comes from a shell variable that is not set.
func checkNotEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		value := flags.Lookup(name).Value.String()
		if flags.Changed(name) && (value == "" || value == "[]") {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

// addNameFlag adds the flag that tells the daemons of one module apart.
func addNameFlag(flags *pflag.FlagSet, name *string) {
	flags.StringVar(name, "name", "", "the `NAME` of the program, among the module's several")
}

// programFlags say which program to run, and how to build it.
type programFlags struct{ config daemon.Config }

func (f *programFlags) add(flags *pflag.FlagSet) {
	f.addBuildOrExec(flags)
	f.addRecordAndName(flags)
}

func (f *programFlags) addRecordAndName(flags *pflag.FlagSet) {
	flags.BoolVar(&f.config.NoRecord, "no-record", false, "keep no record of the run for 'rtsearch where'")
	addNameFlag(flags, &f.config.Name)
}

// addBuildOrExec adds the flags that say where the binary comes from.
func (f *programFlags) addBuildOrExec(flags *pflag.FlagSet) {
	addBuildFlags(flags, &f.config.Options)
	flags.StringVar(&f.config.Exec, "exec", "", "run `BINARY`, from 'rtsearch build', instead of building")
}

// takeProgramArgs stores the arguments after "--" for the program, and returns the arguments before it.
func (f *programFlags) takeProgramArgs(cmd *cobra.Command, args []string) []string {
	args, f.config.Args = splitArgs(cmd, args)
	return args
}

// splitArgs returns the arguments before any "--", and the arguments after it.
func splitArgs(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// takePackage stores the argument PACKAGE, if args holds one, and checks it against the flags.
func (f *programFlags) takePackage(flags *pflag.FlagSet, args []string) error {
	switch {
	case !isPackage(args, f.config.Options):
		return errors.New("too many arguments: put the program's arguments after --")
	case f.config.Exec != "" && len(args) > 0:
		return errors.New("--exec takes the place of PACKAGE; put the program's arguments after --")
	case f.config.Exec != "" && givenBuildFlag(flags) != "":
		return fmt.Errorf("--exec builds nothing, so --%s cannot apply", givenBuildFlag(flags))
	}
	f.config.Packages = slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	return nil
}

// isPackage reports whether some arguments can together be PACKAGE.
// There may be several only if they are Go files, or name the packages whose tests are to run.
func isPackage(args []string, options instrument.Options) bool {
	return len(args) <= 1 || options.Test || instrument.NamesFiles(args)
}

// firstOrEmpty returns the first of some arguments, or "" if there are none.
func firstOrEmpty(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

package gocmd

// This file reads the arguments of the go commands that make executables, by the rules of the go command.

import (
	"slices"
	"strconv"
	"strings"
)

// A CommandLine is the parsed arguments of a go command.
type CommandLine struct {
	Args       []string // all arguments, without the name of the go command
	Subcommand string
	Dir        string // the value of -C
	// Flags and Packages are set only if the command [CommandLine.Builds].
	// Neither holds anything that is meant for the program or the test binary alone.
	Flags    []Flag
	Packages []string

	flagsStart int // the index in Args at which the subcommand's flags begin
}

// A Flag is one flag of a [CommandLine]. A boolean flag that is written without a value has the value "true".
type Flag struct {
	Name, Value string
	end         int // the index in Args that follows the flag and its value
}

func (f Flag) String() string { return "-" + f.Name + "=" + f.Value }

// These are the flags of go build, run, install and test. The flags that take a value may have it in the next argument.
var (
	valueFlags = strings.Fields(`asmflags buildmode compiler covermode coverpkg coverprofile debug-actiongraph
		debug-runtime-trace debug-trace exec gccgoflags gcflags installsuffix ldflags mod modfile o overlay p pgo pkgdir
		tags toolexec vet
		bench benchtime blockprofile blockprofilerate count cpu cpuprofile fuzz fuzzminimizetime fuzztime list memprofile
		memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace`)
	booleanFlags = strings.Fields(`a asan buildvcs c cover json linkshared modcacherw msan n race trimpath v work x
		artifacts benchmem failfast fullpath short`)
)

// ParseCommandLine parses the arguments of a go command. It leaves mistakes for the go command to report.
func ParseCommandLine(args []string) CommandLine {
	c := CommandLine{Args: args}
	i := c.parseChdir(0) // the flag -C comes just before the subcommand, or just after it
	if i == len(args) {
		return c
	}
	c.Subcommand = args[i]
	c.flagsStart = c.parseChdir(i + 1)
	switch {
	case c.Subcommand == "test":
		c.parseTest()
	case c.Builds():
		c.parseBuild()
	}
	return c
}

// Builds reports whether the subcommand is one that can make an executable of the packages that it names.
func (c CommandLine) Builds() bool {
	return slices.Contains([]string{"build", "install", "run", "test"}, c.Subcommand)
}

// parseChdir parses the flag -C if it is at index i, and returns the index of the next argument.
func (c *CommandLine) parseChdir(i int) int {
	if i == len(c.Args) {
		return i
	}
	name, value, hasValue := cutFlag(c.Args[i])
	switch {
	case name == "C" && hasValue:
		c.Dir = value
		return i + 1
	case name == "C" && i+1 < len(c.Args):
		c.Dir = c.Args[i+1]
		return i + 2
	}
	return i
}

// cutFlag splits an argument of the form -name, --name or -name=value. The name is empty for any other argument.
func cutFlag(arg string) (name, value string, hasValue bool) {
	rest, isFlag := strings.CutPrefix(arg, "-")
	if !isFlag {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(rest, "-"), "=")
}

// parseFlag parses the flag at index i, and returns the index of the next argument.
// It adds the flag to c.Flags if the go command knows it.
func (c *CommandLine) parseFlag(i int) (next int, known bool) {
	name, value, hasValue := cutFlag(c.Args[i])
	name = strings.TrimPrefix(name, "test.")
	next = i + 1
	switch {
	case !slices.Contains(valueFlags, name) && !slices.Contains(booleanFlags, name):
		return next, false
	case hasValue:
	case slices.Contains(booleanFlags, name):
		value = "true"
	case next < len(c.Args):
		value = c.Args[next]
		next++
	default:
		return next, false
	}
	c.Flags = append(c.Flags, Flag{Name: name, Value: value, end: next})
	return next, true
}

// parseBuild parses the arguments of build, install and run, in which all flags precede the packages.
func (c *CommandLine) parseBuild() {
	i := c.flagsStart
	for i < len(c.Args) && strings.HasPrefix(c.Args[i], "-") {
		if c.Args[i] == "--" {
			i++
			break
		}
		i, _ = c.parseFlag(i)
	}
	c.Packages = c.Args[i:]
	if c.Subcommand != "run" {
		return
	}
	// go run takes some Go files or else one package. The rest is for the program.
	if end := slices.IndexFunc(c.Packages, func(arg string) bool { return !strings.HasSuffix(arg, ".go") }); end >= 0 {
		c.Packages = c.Packages[:max(end, 1)]
	}
}

// parseTest parses the arguments of go test, in which flags may also follow the packages,
// and may be mixed with the flags of the test binary.
func (c *CommandLine) parseTest() {
	packagesEnded := false
	mayBeValue := false // the previous argument is a flag of the test binary, and has no value of its own
	for i := c.flagsStart; i < len(c.Args); {
		arg := c.Args[i]
		name, _, hasValue := cutFlag(arg)
		switch {
		case arg == "--" || name == "args":
			return
		case name != "":
			var known bool
			i, known = c.parseFlag(i)
			packagesEnded = packagesEnded || !known || len(c.Packages) > 0
			mayBeValue = !known && !hasValue
			continue
		case !packagesEnded:
			c.Packages = append(c.Packages, arg)
		case !mayBeValue:
			return
		}
		mayBeValue = false
		i++
	}
}

// Value returns the last value of a flag, or "".
func (c CommandLine) Value(name string) string {
	for _, flag := range slices.Backward(c.Flags) {
		if flag.Name == name {
			return flag.Value
		}
	}
	return ""
}

// IsTrue reports whether the value of a boolean flag turns it on.
func IsTrue(value string) bool {
	on, _ := strconv.ParseBool(value)
	return on
}

// Overruled returns the arguments with some more flags, which come after all flags that the go command knows.
func (c CommandLine) Overruled(flags ...string) []string {
	end := c.flagsStart
	if len(c.Flags) > 0 {
		end = c.Flags[len(c.Flags)-1].end
	}
	return slices.Concat(c.Args[:end], flags, c.Args[end:])
}

package monkey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Config says which program to provoke, and how. With Options.Test, the program's tests are provoked instead.
type Config struct {
	Patterns []string // the packages; more than one pattern needs Options.Test
	Options  instrument.Options
	Args     []string // the arguments of the program, or of its test binaries
	Guide    Guide
	Permit   permit.Set // what the program may do outside its sandbox

	Inducers []Inducer // the families of faults to try; empty means all
	Seed     int64     // decides the order of what each monkey does

	// For each of these limits, zero means the default.
	Parallel int           // how many monkeys run at once
	Budget   time.Duration // how long all monkeys together may run, not counting the build
	Requests int           // how many requests all monkeys together may send
	Timeout  time.Duration // how long a handler may run before it counts as hanging
	Startup  time.Duration // how long the program may take to start serving

	// NoHitTest makes monkeys run the handler of every link. By default they first make a hit test: a request
	// that stops once its route is known, so that many links to one handler run the handler only once.
	NoHitTest bool

	// Progress, if set, is called after the build of a service, and before each request or run of a test that
	// counts against the budget. The calls never overlap, and all monkeys wait for them.
	Progress func(Progress)
}

// These are the defaults of the limits in a [Config].
const (
	DefaultParallel = 4
	DefaultBudget   = time.Minute
	DefaultRequests = 1000000
	DefaultTimeout  = 3 * time.Second
	DefaultStartup  = 30 * time.Second
)

// A Progress counts what has been done so far.
type Progress struct {
	Requests, Crashes int
	Tests             bool // Requests counts runs of tests
}

// Check returns an error for the first setting that cannot be used.
func (c *Config) Check() error {
	for _, inducer := range c.Inducers {
		if !slices.Contains(Inducers, inducer) {
			return fmt.Errorf("there is no inducer %q; the choices are %s", inducer, Inducers)
		}
		if c.Options.Test && !slices.Contains(testInducers, inducer) {
			return fmt.Errorf("tests cannot have the inducer %s; the choices are %s", inducer, testInducers)
		}
	}
	if err := c.Permit.Check(); err != nil {
		return err
	}
	if len(c.Patterns) > 1 && !c.Options.Test {
		return errors.New("too many arguments: put the program's arguments after --")
	}
	if c.Parallel < 0 || c.Budget < 0 || c.Requests < 0 || c.Timeout < 0 || c.Startup < 0 {
		return errors.New("a limit cannot be negative")
	}
	return c.Guide.compile()
}

// setDefaults gives each limit that is zero its default.
func (c *Config) setDefaults() {
	c.Parallel = cmp.Or(c.Parallel, DefaultParallel)
	c.Budget = cmp.Or(c.Budget, DefaultBudget)
	c.Requests = cmp.Or(c.Requests, DefaultRequests)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Startup = cmp.Or(c.Startup, DefaultStartup)
}

// onlyPattern returns the pattern of the one package to build. "" lets [instrument.Build] choose the package.
func (c *Config) onlyPattern() string {
	if len(c.Patterns) == 0 {
		return ""
	}
	return c.Patterns[0]
}

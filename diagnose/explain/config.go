package explain

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// The defaults of a [Config].
const (
	DefaultBudget  = 45 * time.Second
	DefaultTimeout = 3 * time.Second
	DefaultMemory  = 2 << 30
)

// A Config says what to explain. A limit that is zero has its default.
type Config struct {
	Input   *Input
	Package string // the package to build; for a [Fuzz] input, by default the package that holds the entry
	Options instrument.Options
	Args    []string   // the program's arguments, in which "{}" stands for a [File] or an [Argument] input
	Permit  permit.Set // what the program may do outside its sandbox
	// Match, if not nil, defines the failure as the appearance of a text that satisfies the query.
	// Otherwise the failure is the way in which the program ends on Input.
	Match *query.Compiled

	Budget  time.Duration // the time for all runs together, not counting the build
	Timeout time.Duration // a run that takes longer counts as a hang
	Memory  uint64        // the most bytes that one run may use, including its children and its output
	// Parallel is the number of runs at once. The default is twice the number of cores, because a Go program
	// sleeps briefly as it crashes.
	Parallel int
	Seed     int64 // seeds the generator of random inputs

	// Progress, if not nil, is called after each batch of runs, on the goroutine that called [Run].
	Progress func(Progress)
}

// A Stage is one of the parts of the work of [Run]. Its value is a word to show to the user.
type Stage string

// The stages, in order.
const (
	Checking     Stage = "checking"     // learning what the failure is, and whether the input always has it
	Shrinking    Stage = "shrinking"    // making the input smaller
	Generalising Stage = "generalising" // searching for the condition
	Scoring      Stage = "scoring"      // measuring the condition, and finding near misses
)

// A Progress says how far [Run] has come.
type Progress struct {
	Stage Stage
	Runs  int // the number of runs so far, in all stages
}

// validate returns an error if the configuration cannot be used.
func (c *Config) validate() error {
	switch {
	case c.Input == nil:
		return errors.New("there is no input")
	case !slices.Contains([]Channel{Stdin, File, Argument, Fuzz}, c.Input.Channel):
		return fmt.Errorf("there is no channel %q", c.Input.Channel)
	case c.Input.Channel == Fuzz && c.Input.fuzzEntry == nil:
		return errors.New("an entry of a fuzz test has to come from ReadInput")
	case c.Budget < 0 || c.Timeout < 0 || c.Parallel < 0:
		return errors.New("a limit is negative")
	case len(c.Input.Text) > maxInputSize:
		return fmt.Errorf("the input has %d bytes, and the limit is %d", len(c.Input.Text), maxInputSize)
	}
	return nil
}

// setDefaults fills in the settings that a valid configuration has left out.
func (c *Config) setDefaults() {
	c.Budget = cmp.Or(c.Budget, DefaultBudget)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Memory = cmp.Or(c.Memory, DefaultMemory)
	c.Parallel = cmp.Or(c.Parallel, 2*runtime.GOMAXPROCS(0))
	if entry := c.Input.fuzzEntry; entry != nil {
		c.Options.Test = true
		c.Package = cmp.Or(c.Package, entry.packageDir)
	}
}

// userDir returns the absolute path of the folder in which the user has given the command.
// It returns "" if that folder cannot be found, and paths then stay absolute.
func (c *Config) userDir() string {
	dir, _ := filepath.Abs(c.Options.Dir)
	return dir
}

package cli

// This file has the values of flags that need more parsing than package pflag offers.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A filterFlag is the value of --stop.
type filterFlag api.Filter

func (f *filterFlag) String() string { return string(*f) }
func (f *filterFlag) Type() string   { return "string" }

func (f *filterFlag) Set(value string) error {
	*f = filterFlag(value)
	return api.Filter(value).Check()
}

// A lineFlag is the value of --at.
type lineFlag struct {
	line *api.Line // where the value goes
}

func (f lineFlag) String() string { return "" }
func (f lineFlag) Type() string   { return "string" }

func (f lineFlag) Set(value string) (err error) {
	if value == "" {
		return errors.New("it takes FILE:LINE")
	}
	*f.line, err = parseLine(value)
	return err
}

// parseLine reads FILE:LINE. For an empty text, it returns the zero Line. It makes FILE absolute,
// unless the current folder has no such file. The daemon then takes FILE for the end of a path.
func parseLine(text string) (api.Line, error) {
	if text == "" {
		return api.Line{}, nil
	}
	name, number, ok := source.CutLine(text)
	if !ok {
		return api.Line{}, fmt.Errorf("%q is not of the form FILE:LINE", text)
	}
	if _, err := os.Stat(name); err != nil && filepath.IsLocal(name) {
		return api.Line{File: filepath.Clean(name), Line: number}, nil
	}
	file, err := filepath.Abs(name)
	return api.Line{File: file, Line: number}, err
}

// A shardFlag is the value of --shard.
type shardFlag mutate.Shard

func (f *shardFlag) String() string { return "" }
func (f *shardFlag) Type() string   { return "string" }

func (f *shardFlag) Set(value string) error {
	// The line break makes Sscanf reject any text after the second number.
	if _, err := fmt.Sscanf(value+"\n", "%d/%d\n", &f.Index, &f.Count); err != nil || f.Count < 1 {
		return errors.New("it takes I/N, such as 1/4")
	}
	return nil
}

// A megabytesFlag is the value of --memory. The user gives megabytes, and the value holds bytes.
type megabytesFlag uint64

func (f *megabytesFlag) String() string { return fmt.Sprint(uint64(*f >> 20)) }
func (f *megabytesFlag) Type() string   { return "int" }

func (f *megabytesFlag) Set(value string) error {
	n, err := strconv.ParseUint(value, 10, 32)
	if err != nil || n == 0 {
		return errors.New("it takes a number of megabytes, such as 2048")
	}
	*f = megabytesFlag(n << 20)
	return nil
}

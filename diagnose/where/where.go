// Package where runs a program whose record 'rtsearch where' is going to ask. It needs no debugger and sets
// no query: the program only fills the record. Package answer does the asking.
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package where

import (
	"context"
	"os"
	"os/exec"
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// A Config says how to run a program.
type Config struct {
	Args []string
	// Recording is the record that the program adds to.
	Recording *recordstore.Recording

	// These are the program's standard streams. A nil Stdin is the null device.
	Stdin, Stdout, Stderr *os.File
	// Terminal, if set, becomes the program's controlling terminal.
	Terminal *os.File
	// Signals are passed on to the program.
	Signals <-chan os.Signal
}

// An Exit says how a program ended.
type Exit struct {
	Code    int  // the exit code, or 128 plus the number of the signal that ended the program
	Stopped bool // rtsearch killed the program
}

// Run runs a binary to its end. When ctx is done, it kills the program with its descendants.
func Run(ctx context.Context, binary *instrument.Binary, config Config) (Exit, error) {
	cmd := exec.Command(binary.Path, slices.Concat(binary.Flags, config.Args)...)
	cmd.Dir = binary.WorkDir
	cmd.Stdout, cmd.Stderr = config.Stdout, config.Stderr
	if config.Stdin != nil { // a nil *os.File would not be a nil interface
		cmd.Stdin = config.Stdin
	}
	process, err := child.Start(cmd, child.Options{KeepOrphans: true, Terminal: config.Terminal, Recording: config.Recording})
	if err != nil {
		return Exit{}, err
	}
	defer process.Close()
	_ = process.Watch(ctx, child.Limits{Signals: config.Signals}) // its only error is the end of ctx
	process.Kill()
	exit := process.Wait()
	return Exit{Code: exit.Code, Stopped: exit.Killed}, nil
}

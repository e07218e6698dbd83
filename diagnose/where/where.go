// Package where runs the programs whose record 'rtsearch where' is going to ask. It needs no debugger and sets
// no query: the programs only fill the record. Package answer does the asking.
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package where

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// A Program is a probed executable.
type Program struct {
	Path string
	Dir  string // the folder to run in; the current folder if empty
	// Package is the import path of the package whose tests these are. It is only for [Config.Starting].
	Package string
}

// A Config says what to run.
type Config struct {
	// Programs run one after the other. There are several if they are the tests of several packages.
	Programs []Program
	Args     []string
	// Recording is the record that all of the programs add to.
	Recording *recordstore.Recording

	// These are the programs' standard streams. None may be nil.
	Stdin, Stdout, Stderr *os.File
	// Terminal, if set, is one of those streams, and becomes each program's controlling terminal.
	Terminal *os.File
	// Signals are passed on to the program that is running.
	Signals <-chan os.Signal
	// Starting, if set, is called before each program starts.
	Starting func(Program)
}

// An Exit says how the programs ended.
type Exit struct {
	// Code is the first exit code that is not 0, if there is one. For a signal, it is 128 plus the signal's number.
	Code    int
	Stopped bool // rtsearch killed a program
}

// InterruptCode is the exit code of a program that Ctrl-C has ended.
const InterruptCode = 128 + int(syscall.SIGINT)

// Run runs the programs to their end. When ctx is done, it kills the running program with its descendants.
// A program that fails does not keep the next one from running, but one that is interrupted or killed does.
func Run(ctx context.Context, config Config) (Exit, error) {
	var all Exit
	for _, program := range config.Programs {
		if config.Starting != nil {
			config.Starting(program)
		}
		exit, err := config.run(ctx, program)
		if err != nil {
			return all, err
		}
		all = Exit{Code: cmp.Or(all.Code, exit.Code), Stopped: exit.Killed}
		if exit.Killed || exit.Code == InterruptCode {
			break
		}
	}
	return all, nil
}

func (c *Config) run(ctx context.Context, program Program) (child.Exit, error) {
	cmd := exec.Command(program.Path, c.Args...)
	cmd.Dir = program.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	process, err := child.Start(cmd, child.Options{KeepOrphans: true, Terminal: c.Terminal, Recording: c.Recording})
	if err != nil {
		return child.Exit{}, err
	}
	defer process.Close()
	_ = process.Watch(ctx, child.Limits{Signals: c.Signals}) // its only error is the end of ctx
	process.Kill()
	return process.Wait(), nil
}

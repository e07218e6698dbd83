package cli

// This file runs a program for where, and answers from the record of that run.

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/where"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// runAndAnswer builds the program, runs it, and answers from its record.
func (f *whereFlags) runAndAnswer(ctx context.Context) error {
	binaries, release, err := f.build(ctx)
	switch {
	case err != nil && !f.mustRun:
		return fmt.Errorf("there is no record of a run, and the program cannot be run: %w", err)
	case err != nil:
		return explainPackageError(err, f.text, f.config.Package)
	}
	defer release()
	return f.output.write(func(out render.Output) error {
		recording, err := f.beginRecording(binaries)
		if err != nil {
			return err
		}
		if text, ok := out.(*render.Text); ok && !f.mustRun {
			text.Notef("there is no record of a run, so %s runs first", render.Escape(recording.Run().Name))
		}
		render.Warn(out, buildWarnings(binaries))
		exit, err := f.runPrograms(ctx, binaries, recording, out)
		recording.End()
		if err != nil {
			return err
		}
		if text, ok := out.(*render.Text); ok {
			f.writeEnding(text, exit)
		} else {
			defer report.To(out).Exit(exit) // a script expects this event last
		}
		result, err := askRecord(recording.Run().Path, f.text)
		if err != nil {
			return err
		}
		return f.writeReport(out, newReport(recording.Run(), f.text, result))
	})
}

// writeEnding sets the answer apart from the program's output, and says so if the program has failed.
func (f *whereFlags) writeEnding(out *render.Text, exit *api.Exit) {
	if f.output.onTerminal(os.Stdout) {
		out.Printf("\n") // after Ctrl-C, this ends the line that the terminal has echoed it on
	}
	if exitedWithError(exit) && exit.Code != where.InterruptCode {
		report.To(out).Exit(exit)
	}
}

// A builtProgram is a binary for where to run.
type builtProgram struct {
	*instrument.Binary
	importPath string // empty unless the binary has the tests of one of the packages of a pattern
}

// build returns the binary of the program, or those of several packages' tests, and a function that removes them.
func (f *whereFlags) build(ctx context.Context) (binaries []builtProgram, release func(), _ error) {
	if !f.config.Options.Test || !answers.IsWildcard(f.config.Package) {
		binary, err := f.buildOrOpen(ctx, &f.output)
		if err != nil {
			return nil, nil, err
		}
		return []builtProgram{{Binary: binary}}, binary.Close, nil
	}
	suite, err := withBuildProgress(ctx, f.config.Options, &f.output,
		func(ctx context.Context, options instrument.Options) (*instrument.Suite, error) {
			return instrument.BuildSuite(ctx, []string{f.config.Package}, options)
		})
	if err != nil {
		return nil, nil, err
	}
	for _, test := range suite.Packages {
		binaries = append(binaries, builtProgram{&test.Binary, test.ImportPath})
	}
	return binaries, suite.Close, nil
}

// beginRecording begins the one record of some binaries. Unlike other commands, where cannot do without it.
func (f *whereFlags) beginRecording(binaries []builtProgram) (*recordstore.Recording, error) {
	binary := binaries[0].Binary
	if len(binaries) > 1 {
		binary = new(instrument.Binary) // the record then belongs to the current folder, and not to the first package
	}
	recording, err := f.config.BeginRecording(binary)
	if recording == nil && err == nil {
		err = fmt.Errorf("a program keeps no record on %s; use 'rtsearch find'", runtime.GOOS)
	}
	return recording, err
}

// buildWarnings returns the warnings of some binaries. A package that several of them link is warned of once.
func buildWarnings(binaries []builtProgram) (warnings []string) {
	for _, binary := range binaries {
		warnings = append(warnings, binary.Table.Warnings()...)
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// runPrograms gives the terminal to each binary in turn, until the last one ends or --timeout has passed.
func (f *whereFlags) runPrograms(
	ctx context.Context, binaries []builtProgram, recording *recordstore.Recording, out render.Output,
) (*api.Exit, error) {
	ctx, cancel := withOptionalTimeout(ctx, f.timeout)
	defer cancel()
	streams, relay, err := openStreams(&f.output)
	if err != nil {
		return nil, err
	}
	defer relay.Close()
	var writing sync.Mutex // the watcher of the record writes from a goroutine of its own
	remark := func(write func()) {
		writing.Lock()
		defer writing.Unlock()
		interject(relay, &f.output, write)
	}
	config := where.Config{
		Args:      f.config.Args,
		Recording: recording,
		Stdin:     streams[0],
		Stdout:    streams[1],
		Stderr:    streams[2],
		Terminal:  relay.Terminal(),
		Signals:   programSignals(ctx, relay),
		Starting: func(program where.Program) {
			if text, ok := out.(*render.Text); ok && program.Package != "" {
				remark(func() { text.Notef("running the tests of %s", render.Escape(program.Package)) })
			}
		},
	}
	for _, binary := range binaries {
		program := where.Program{Path: binary.Path, Package: binary.importPath}
		if f.config.Options.Test {
			program.Dir = binary.PackageDir
		}
		config.Programs = append(config.Programs, program)
	}

	relay.Resume()
	var watcher sync.WaitGroup
	watcher.Go(func() { f.watchRecord(ctx, recording.Run().Path, out, remark) })
	ended, err := where.Run(ctx, config)
	cancel()
	watcher.Wait()
	exit := &api.Exit{Code: ended.Code, Stopped: ended.Stopped}
	relay.Reset(exitedWithError(exit))
	return exit, err
}

// watchRecord tells the user of a program that does not end by itself, such as a server, that where is waiting.
// It then asks the record now and then, and says when the text has been shown. It writes through interject.
func (f *whereFlags) watchRecord(ctx context.Context, path string, out render.Output, interject func(write func())) {
	const minPause = time.Second
	pause := minPause
	for first := true; ; first = false {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		result, err := askRecord(path, f.text)
		switch {
		case ctx.Err() != nil || err != nil: // the question at the program's end reports any error
			return
		case result.Found() && result.Output != nil: // a text that has only been read, as from a translation, is not shown yet
			interject(func() { answers.Shown(out, &result.Answers[0]) })
			return
		case first && !f.config.Options.Test: // tests end by themselves
			interject(func() { answers.Waiting(out) })
		}
		pause = max(minPause, 4*time.Since(began)) // a full record takes long to read, and the program needs the processor
	}
}

package cli

// This file runs a program for where, and answers from the record of that run.

import (
	"context"
	"fmt"
	"os"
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
	series, err := f.buildOrOpen(ctx, &f.output)
	switch {
	case err != nil && !f.mustRun:
		return fmt.Errorf("there is no record of a run, and the program cannot be run: %w", err)
	case err != nil:
		return explainPackageError(err, f.text, f.config.Packages)
	}
	defer series.Close()
	return f.output.write(func(out render.Output) error {
		recording, err := f.config.BeginRecording(series) // unlike other commands, where cannot do without it
		if err != nil {
			return err
		}
		if text, ok := out.(*render.Text); ok && !f.mustRun {
			text.Notef("there is no record of a run, so %s runs first", render.Escape(recording.Run().Name))
		}
		render.Warn(out, series.Warnings())
		exit, err := f.runPrograms(ctx, series, recording, out)
		if err != nil {
			recording.End()
			return err
		}
		if text, ok := out.(*render.Text); ok {
			f.writeEnding(text, exit)
		} else {
			defer report.To(out).Exit(exit) // a script expects this event last
		}
		result, err := f.ask(recording.Run().Path, f.text)
		recording.End() // from here on, another run of the program may remove the record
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
	if exitedWithError(exit) && exit.Code != instrument.InterruptCode {
		report.To(out).Exit(exit)
	}
}

// runPrograms gives the terminal to each binary in turn, until the last one ends or --timeout has passed.
func (f *whereFlags) runPrograms(
	ctx context.Context, series *instrument.Series, recording *recordstore.Recording, out render.Output,
) (*api.Exit, error) {
	ctx, cancel := withOptionalTimeout(ctx, f.timeout)
	defer cancel()
	streams, relay, err := openStreams(&f.output, f.config.Options.Test)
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
	}

	relay.Resume()
	var watcher sync.WaitGroup
	watcher.Go(func() { f.watchRecord(ctx, recording.Run().Path, out, remark) })
	exit, err := runSeries(ctx, series, out, remark, func(binary *instrument.Binary) (api.Exit, error) {
		ended, err := where.Run(ctx, binary, config)
		return api.Exit{Code: ended.Code, Stopped: ended.Stopped}, err
	})
	cancel()
	watcher.Wait()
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
		result, err := f.ask(path, f.text)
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

package cli

// This file has what find, trace and where share when they run the tests of several packages.

import (
	"context"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/render"
)

// runSeries calls run for each binary in turn, and returns how the whole series has ended.
// A binary that rtsearch stops is the last, and none is started once ctx is done. Each remark is written through interject.
func runSeries(
	ctx context.Context, series *instrument.Series, out render.Output, interject func(write func()),
	run func(*instrument.Binary) (api.Exit, error),
) (*api.Exit, error) {
	cursor := series.Begin()
	for {
		if text, ok := out.(*render.Text); ok && len(series.Binaries) > 1 {
			interject(func() { noteTests(text, cursor.Binary().Table.Tested()) })
		}
		exit, err := run(cursor.Binary())
		if err != nil || exit.Stopped {
			return &exit, err
		}
		if !cursor.Advance(exit.Code) {
			return &api.Exit{Code: cursor.ExitCode(exit.Code)}, nil
		}
		if ctx.Err() != nil {
			return &api.Exit{Code: cursor.ExitCode(exit.Code), Stopped: true}, nil //nolint:nilerr // The caller has ended the series.
		}
	}
}

// noteTests says whose tests are about to run. A test binary does not say so itself.
func noteTests(out *render.Text, importPath string) {
	out.Notef("running the tests of %s", render.Escape(importPath))
}

// noteEachPackage is for a daemon that has just started a program. If that has the tests of several
// packages, it names the first at once, and each later one when the daemon launches it.
func (c *connection) noteEachPackage(state *api.State, out *render.Text) {
	if state.Program.Position > 0 {
		noteTests(out, state.Program.Tested)
	}
	if c.notesPackages {
		return // the observer of the program before a restart is still there
	}
	c.notesPackages = true
	notes := *out // the observer runs on a goroutine of its own
	position := state.Program.Position
	c.observe(func(now *api.State) {
		if now.Program.Position > max(position, 1) {
			c.relay.Interject(func() { noteTests(&notes, now.Program.Tested) })
		}
		position = now.Program.Position
	})
}

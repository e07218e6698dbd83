package daemon

// This file connects a program to the record of its run.

import (
	"cmp"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// BeginRecording begins the record of a run of the configured program, for a caller that starts the binaries itself.
// A daemon does this at each start. It returns what [recordstore.Begin] returns.
// With NoRecord both are nil, and the record of the program's previous run is removed all the same.
func (c Config) BeginRecording(series *instrument.Series) (*recordstore.Recording, error) {
	return c.beginRecording(c.name(), series)
}

// beginRecording is like [Config.BeginRecording], given the name that the program has got. A Command has no series.
func (c Config) beginRecording(name string, series *instrument.Series) (*recordstore.Recording, error) {
	dir, _ := filepath.Abs(c.Options.Dir) // with no current folder, the run belongs only to the module of its source
	config := recordstore.Config{
		Name:      name,
		GivenName: c.Name,
		Dir:       dir,
		Command:   c.Command,
		Packages:  c.Packages,
		Args:      c.Args,
		Test:      c.Options.Test,
		Scope:     c.Options.Scope,
		Tags:      c.Options.Tags,
		LDFlags:   c.Options.LDFlags,
		Race:      c.Options.Race,
		NoPtrace:  process.PtraceForbidden(),
	}
	if series == nil {
		config.PackageDir = c.packageFolder()
	} else {
		config.PackageDir = cmp.Or(series.PackageDir, dir)
	}
	if series != nil && c.Exec != "" {
		config.Exec = series.Binaries[0].Path
	}
	if c.NoRecord {
		recordstore.Supersede(config)
		return nil, nil
	}
	return recordstore.Begin(config)
}

// Answers converts what a record says of a text to the result that the API's method "where" gives.
func Answers(result *answer.Result) *api.WhereResult { return where.Convert(result) }

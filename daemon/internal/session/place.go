// This file checks the line that a query names, without setting the query.

package session

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/source"
)

// CheckPlace returns the error with which [Group.SetQuery] would refuse the line of a query.
func (g *Group) CheckPlace(q *query.Compiled) error {
	var firstErr error
	for _, s := range g.sessions {
		if s.calledExec {
			return nil // The binary that a restart would run is not this process's any more.
		}
		err := s.restrictToLine(&search{query: q})
		if err == nil {
			return nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if g.mayApplyLater(q) || g.appliesInSeries(q) {
		return nil
	}
	return firstErr
}

// CheckPlaceInBinaries is like [Group.CheckPlace], for binaries that have not been launched.
// It accepts a line if only their debug information, or a child's binary, could tell.
func CheckPlaceInBinaries(binaries []*instrument.Binary, q *query.Compiled) error {
	at := api.Line{File: q.File, Line: q.Line}
	lacksSource := func(b *instrument.Binary) bool { return mayBeAbsent(b.Table, at.File) }
	if at.Line == 0 || slices.ContainsFunc(binaries, lacksSource) {
		return nil
	}
	if err := requireFile(at.File); err != nil {
		return err
	}
	if at.Line > len(source.ReadLines(at.File)) && isGo(at.File) {
		return api.Errorf(api.CodeInvalidParams, "%s has no line %d", at.File, at.Line)
	}
	if q.Text == "" || q.Failing {
		return nil
	}
	var refusal error
	for _, binary := range binaries {
		if _, found := siteLine(binary.Table, at); found {
			return nil
		}
		if binary.Table.InScope(at.File) {
			refusal = noSiteError(at)
		}
	}
	return refusal
}

// mayBeAbsent reports whether a binary may have come from a file that has stayed on the machine of its build.
// That is a file in scope, an embedded file or a library's file, of a binary from 'rtsearch build'.
func mayBeAbsent(table *site.Table, path string) bool {
	toolchain := table.Toolchain()
	inLibrary := toolchain.GOROOT != "" && (paths.Within(path, toolchain.GOROOT) || strings.Contains(path, "@v"))
	return table.IsAbsent(path) || inLibrary && isGo(path) && requireFile(path) != nil
}

// requireFile returns an error if a file does not exist.
func requireFile(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return api.Errorf(api.CodeInvalidParams, "there is no file %s", path)
	}
	return nil
}

func noSiteError(line api.Line) error {
	return api.Errorf(api.CodeInvalidParams, "no site or call in scope starts on %s:%d", line.File, line.Line)
}

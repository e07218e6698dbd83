// This file has what lets one search go on through binaries that run one after the other, each in a Group of its own.

package session

import (
	"maps"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/source"
)

// ReportedLines returns the lines that the present query has been reported on, which the filter [api.New] passes over.
func (g *Group) ReportedLines() map[Place]bool { return g.reported }

// AddReportedLines adds to the result of [Group.ReportedLines]. It does nothing if there is no query.
func (g *Group) AddReportedLines(lines map[Place]bool) {
	if g.query != nil {
		maps.Copy(g.reported, lines)
	}
}

// siteLineInSeries is like [Session.SiteLine], for a line in any binary of the series.
func (g *Group) siteLineInSeries(line api.Line) (_ api.Line, found bool) {
	for _, binary := range g.config.Series {
		if spelled, found := siteLine(binary.Table, line); found {
			return spelled, true
		}
	}
	return line, false
}

// appliesInSeries reports whether a query names a line that may be reached in another binary of the series.
func (g *Group) appliesInSeries(q *query.Compiled) bool {
	if len(g.config.Series) < 2 || q.File == "" {
		return false
	}
	if q.Text != "" && !q.Failing {
		_, found := g.siteLineInSeries(api.Line{File: q.File, Line: q.Line})
		return found
	}
	// Only the debug information could tell whether a binary has code for the line, and that is read at its launch.
	return q.Line <= len(source.ReadLines(q.File))
}

// This file has what lets one search go on through binaries that run one after the other, each in a Group of its own.

package session

import (
	"maps"
)

// ReportedLines returns the lines that the present query has been reported on, which the filter [api.New] passes over.
func (g *Group) ReportedLines() map[Place]bool { return g.reported }

// AddReportedLines adds to the result of [Group.ReportedLines]. It does nothing if there is no query.
func (g *Group) AddReportedLines(lines map[Place]bool) {
	if g.query != nil {
		maps.Copy(g.reported, lines)
	}
}

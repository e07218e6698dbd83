package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A failedSearch describes a search that has found nothing.
type failedSearch struct {
	query   *api.Query
	filter  api.Filter
	timeout time.Duration // zero unless --timeout has ended the search

	packages int // how many packages are in scope
	sites    int // how many sites have a probe
	unprobed int // how many sites have no probe

	muted    bool // some lines are muted
	launched bool // this command has started the program, and so has chosen its scope
	scoped   bool // this command was given --scope
}

// advice says what was searched, and what to try next.
func (s failedSearch) advice() string {
	var b strings.Builder
	at := s.query.At
	text := s.query.Exact()
	switch {
	case text == "":
		fmt.Fprintf(&b, "%s:%d was not reached", at.File, at.Line)
	case at.Line != 0:
		fmt.Fprintf(&b, "%s was not found on %s:%d", render.Quote(text), at.File, at.Line)
	default:
		fmt.Fprintf(&b, "%s was not found at %s in %s",
			render.Quote(text), render.Count(s.sites, "site"), render.Count(s.packages, "package"))
	}
	if s.timeout > 0 {
		fmt.Fprintf(&b, " within %v", s.timeout)
	}
	if at.Line != 0 {
		return b.String()
	}
	b.WriteString(". Try:\n  - a shorter piece of it: there may be colours, markup or escapes in between")
	for _, tip := range []struct {
		applies bool
		text    string
	}{
		{!s.query.IgnoreCase, "-i, to ignore case"},
		{s.query.WholeWord, "without -w, to match inside words"},
		{s.filter == api.Origin, "--stop every, to see more than origins"},
		{s.muted, "'unmute', to search the muted lines too"},
		{!s.launched, "starting the program with --scope PATTERN or --scope all, to search dependencies too"},
		{s.launched && !s.scoped, "--scope PATTERN or --scope all, to search dependencies too"},
		{!s.query.NoShortcuts, "--exact, if another process or a C thread writes it into a long buffer"},
		{s.unprobed > 0, "'rtsearch sites', to see the " + render.Count(s.unprobed, "site") + " with no probe"},
	} {
		if tip.applies {
			b.WriteString("\n  - " + tip.text)
		}
	}
	return b.String()
}

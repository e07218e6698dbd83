package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A vainSearch is one that has found nothing.
type vainSearch struct {
	query                     *api.Query
	filter                    api.Filter
	timeout                   time.Duration // zero unless that ended it
	sites, unprobed, packages int

	muted  bool // some lines are
	own    bool // this command started the program
	scoped bool // and was given --scope
}

// advice says what was searched, and what to try next.
func (s vainSearch) advice() string {
	var b strings.Builder
	switch at, text := s.query.At, s.query.Exact(); {
	case text == "":
		fmt.Fprintf(&b, "%s:%d was not reached", at.File, at.Line)
	case at.Line != 0:
		fmt.Fprintf(&b, "%s was not found on %s:%d", render.Quote(text), at.File, at.Line)
	default:
		fmt.Fprintf(&b, "%s was not found at %s in %s", render.Quote(text), render.Count(s.sites, "site"), render.Count(s.packages, "package"))
	}
	if s.timeout > 0 {
		fmt.Fprintf(&b, " within %v", s.timeout)
	}
	if s.query.At.Line != 0 {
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
		{!s.own, "starting the program with --scope PATTERN or --scope all, to search dependencies too"},
		{s.own && !s.scoped, "--scope PATTERN or --scope all, to search dependencies too"},
		{!s.query.NoShortcuts, "--exact, if another process or a C thread writes it into a long buffer"},
		{s.unprobed > 0, "'rtsearch sites', to see the " + render.Count(s.unprobed, "site") + " with no probe"},
	} {
		if tip.applies {
			b.WriteString("\n  - " + tip.text)
		}
	}
	return b.String()
}

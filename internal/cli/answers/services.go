package answers

// This file has what a report adds for a text that has come from other services:
//
//	The words have come this way:
//	  importer → stock  the table notes   importer/main.go:19 → stock/main.go:44
//	  stock → front     an HTTP response  stock/main.go:45 → front/main.go:42

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A Sender is another run, into which a text has led. Its fields are as in [Report].
type Sender struct {
	Run      recordstore.Run
	Joinable bool
}

// forPause returns the report as it would be for the run that a pause is in, or nil if that run is gone.
func (r *Report) forPause(p *api.Pause) *Report {
	if p.Run == nil {
		return r
	}
	sender, ok := r.Senders[p.Run.Record]
	if !ok {
		return nil
	}
	other := *r
	other.Run, other.Joinable = sender.Run, sender.Joinable
	return &other
}

// prefixServices puts a column with the services of some sources before their names, if they have services.
func prefixServices(names []string, sources []pieceSource) {
	services := make([]string, len(sources))
	for i, s := range sources {
		services[i] = render.Escape(s.Service)
	}
	for i, service := range padAll(services) {
		if service != "" {
			names[i] = service + "  " + names[i]
		}
	}
}

// writeHops writes a line for each hop of an answer.
func (p printer) writeHops(a *api.Answer) {
	const maxHops = 8
	hops := a.Hops[:min(len(a.Hops), maxHops)]
	if len(hops) == 0 {
		return
	}
	p.Printf("\nThe words have come this way:\n")
	services, ways := make([]string, len(hops)), make([]string, len(hops))
	for i, hop := range hops {
		services[i], ways[i] = render.Escape(hop.From.Service+" → "+hop.To.Service), render.Escape(hop.Via)
		if hop.Uncertain {
			ways[i] += " " + p.Paint(render.Yellow, "(uncertain)")
		}
	}
	services, ways = padAll(services), padAll(ways)
	for i, hop := range hops {
		p.Printf("%s\n", strings.TrimRight(fmt.Sprintf("  %s  %s  %s", services[i], ways[i], p.describeEnds(hop)), " "))
	}
	if more := len(a.Hops) - len(hops); more > 0 {
		p.Println(render.Faint, fmt.Sprintf("  … and %d more; --html and --json have them all", more))
	}
}

// describeEnds names the lines at the ends of a hop, as far as they are known.
func (p printer) describeEnds(hop api.Hop) string {
	switch from, to := hop.From, hop.To; {
	case from.File != "" && to.File != "":
		return p.Link(from.File, from.Line) + " → " + p.Link(to.File, to.Line)
	case from.File != "":
		return "sent at " + p.Link(from.File, from.Line)
	case to.File != "":
		return "received at " + p.Link(to.File, to.Line)
	}
	return ""
}

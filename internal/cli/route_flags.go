package cli

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// routeFlags say how trace and merge show a route.
type routeFlags struct {
	compact, full bool
	html          htmlFlag
}

func (f *routeFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&f.compact, "compact", false, "show a line for each step; the default for a long route")
	flags.BoolVar(&f.full, "full", false, "show the source, value and stack of each step; the default for a short route")
	f.html.add(flags, "route")
}

func (f *routeFlags) check(output *outputFlags) error {
	if f.compact && f.full {
		return errors.New("--compact and --full exclude each other")
	}
	return f.html.check(output)
}

// write writes a route to out, and to the page that --html names.
func (f *routeFlags) write(out render.Output, route *trace.Route) error {
	form := tracereport.ByLength
	switch {
	case f.compact:
		form = tracereport.Compact
	case f.full:
		form = tracereport.Full
	}
	tracereport.Write(out, route, form)
	return f.html.write(route)
}

package report

import (
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// shownAt returns when the text of the first answer was written out, or else made.
func shownAt(result *api.WhereResult) time.Time {
	if result.Output != nil {
		return result.Output.Time
	}
	return result.Answers[0].Time
}

// Shown implements [Writer].
func (t *Text) Shown(result *api.WhereResult) {
	best := &result.Answers[0]
	comes := "comes"
	if best.Uncertain {
		comes = "may come"
	}
	t.Notef("the text has been shown already, at %s, and %s from %s; waiting for the next time",
		render.Clock(shownAt(result), time.Now()), comes, t.Line(best.File, best.Line))
}

func (j jsonWriter) Shown(result *api.WhereResult) {
	best := &result.Answers[0]
	j.Emit(struct {
		Event string `json:"event"`
		api.Place
		Uncertain bool      `json:"uncertain,omitempty"`
		Time      time.Time `json:"time"`
	}{Event: "shown", Place: best.Place, Uncertain: best.Uncertain, Time: shownAt(result)})
}

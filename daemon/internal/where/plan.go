package where

import (
	"fmt"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// describePlan returns the value of [api.Pause.Plan] for an answer that has a pause.
func describePlan(a *api.Answer) string {
	p := a.Pause
	place := fmt.Sprintf("at %s:%d", filepath.Base(p.File), p.Line)
	switch {
	case a.Kind == api.KindSentinel:
		place = "where the error is next returned"
	case a.Kind == api.KindPanic:
		place += " when it panics"
	case p.Failing:
		place += " when it yields an error"
	case p.File != a.File || p.Line != a.Line:
		place += ", the nearest line that runs with those words"
	}
	if p.Run != nil {
		return fmt.Sprintf("needs a search in %s, another program, to pause %s", p.Run.Name, place)
	}
	switch p.Trigger {
	case "":
		return "restarts the program, and pauses " + place
	case api.ByRequest:
		return "lets the program run on, and pauses " + place + "; you then repeat the request"
	case api.ByKeyboard:
		return "lets the program run on, and pauses " + place + "; you then repeat what you typed"
	}
	return "lets the program run on, and pauses " + place
}

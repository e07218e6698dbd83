package answers

// This file writes the events that docs/json.md describes.

import (
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// An event is the field that all events have.
type event struct {
	Event string `json:"event"`
}

type recordEvent struct {
	event
	Name    string    `json:"name"`
	Test    bool      `json:"test,omitempty"`
	Running bool      `json:"running"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Lacking []string  `json:"lacking,omitempty"`
	Unasked []string  `json:"unasked,omitempty"`
}

type answerEvent struct {
	event
	api.Answer
	Find string `json:"find,omitempty"`
}

type differenceEvent struct {
	event
	Edits []api.Edit `json:"edits"`
}

type outputEvent struct {
	event
	*api.Output
}

type gapEvent struct {
	event
	Message string `json:"message"`
}

func (r *Report) writeJSON(out *render.JSON) {
	out.Emit(recordEvent{
		event:   event{"record"},
		Name:    r.Run.Name,
		Test:    r.Run.Test,
		Running: r.Run.Running,
		Started: r.Run.Started,
		Ended:   r.Run.Ended,
		Lacking: r.Lacking,
		Unasked: r.Unasked,
	})
	for _, a := range r.shownAnswers(len(r.Answers)) {
		out.Emit(answerEvent{event{"answer"}, a, r.findCommand(&a)})
	}
	if len(r.Difference) > 0 {
		out.Emit(differenceEvent{event{"difference"}, r.Difference})
	}
	if r.Output != nil {
		out.Emit(outputEvent{event{"output"}, r.Output})
	}
	for _, gap := range r.Gaps {
		out.Emit(gapEvent{event{"gap"}, gap})
	}
}

// This file converts between the types of package api, which imports nothing of rtsearch, and the
// types of the packages that do the search.

package session

import (
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// CompileQuery compiles a client's query into the form that the agent runs. Its error is an
// [*api.Error].
func CompileQuery(q api.Query) (*query.Compiled, error) {
	compiled, err := query.Compile(query.Query{
		Text:        q.Exact(),
		IgnoreCase:  q.IgnoreCase,
		WholeWord:   q.WholeWord,
		Regexp:      q.Regexp,
		AsShown:     !q.Fixed && !q.Regexp,
		NoShortcuts: q.NoShortcuts,
		File:        q.At.File,
		Line:        q.At.Line,
		Failing:     q.Failing,
	})
	if err != nil {
		return nil, api.Errorf(api.CodeInvalidParams, "%v", err)
	}
	return compiled, nil
}

// convertFrames copies a stack from one frame type to the other. A nil stack stays nil, because
// JSON tells it from an empty one.
func convertFrames[To, From api.Frame | match.Frame](stack []From) []To {
	if stack == nil {
		return nil
	}
	converted := make([]To, len(stack))
	for i, frame := range stack {
		converted[i] = To(frame)
	}
	return converted
}

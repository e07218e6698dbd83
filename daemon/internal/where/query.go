package where

import (
	"context"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
)

// AskMatching is like [Ask], for the latest output that a query matches. If no output matches, the result has no answers.
func AskMatching(ctx context.Context, program *api.Program, options Options, q *query.Compiled, services ...string) (*api.WhereResult, error) {
	var text string
	miss, err := ask(ctx, program, options, func(path string) (_ *answer.Result, err error) {
		text, err = answer.LastShown(path, q)
		return new(answer.Result), err
	})
	if err != nil || text == "" {
		return miss, err
	}
	result, err := Ask(ctx, program, options, text, services...)
	if err == nil && !result.Found() { // The program has written so much meanwhile that the record has dropped the text.
		return miss, nil
	}
	return result, err
}

package where

import "github.com/rtsearch/rtsearch/daemon/api"

// DropPauses marks a result as coming from a run for which ptrace is forbidden.
// With no pause in the result, no client offers a search that is bound to fail.
func DropPauses(result *api.WhereResult) {
	result.NoPtrace, result.Next = true, 0
	for i := range result.Answers {
		result.Answers[i].Pause = nil
	}
}

package where

import (
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// AskRecord answers from the record at a path, and follows the text into the runs that services allows,
// as [api.WhereParams] describes. By default those are all of the user's runs. That is safe, because an
// answer shows something of another run only if that run has sent the very words which were asked for.
func AskRecord(path, text string, services []string) (*answer.Result, error) {
	if slices.Contains(services, api.NoServices) {
		return answer.Where(path, text)
	}
	all, _ := recordstore.ListAll() // a run that cannot be listed is not followed into
	asked := recordstore.Run{Path: path}
	if i := slices.IndexFunc(all, func(run recordstore.Run) bool { return run.Path == path }); i >= 0 {
		asked = all[i]
	}
	candidates := all
	if len(services) > 0 {
		var err error
		candidates, err = recordstore.Select(all, services)
		if err != nil {
			return nil, api.Errorf(api.CodeInvalidParams, "%v", err)
		}
	}
	var others []answer.Run
	for _, run := range candidates {
		if run.Path != path {
			others = append(others, convertRun(run, len(services) > 0 || run.SharesRoot(asked)))
		}
	}
	return answer.Across(text, convertRun(asked, true), others)
}

func convertRun(run recordstore.Run, related bool) answer.Run {
	return answer.Run{Name: run.Name, Dir: run.Dir, Record: run.Path, Test: run.Test, Started: run.Started, Ended: run.Ended, Related: related}
}

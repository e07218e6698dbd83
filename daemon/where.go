package daemon

import (
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// Where answers from the record at a path as the API's method "where" does, but needs no daemon.
func Where(path string, params api.WhereParams) (*api.WhereResult, error) {
	result, err := where.AskRecord(path, params.Text, params.Services)
	if err != nil {
		return nil, err
	}
	converted := Answers(result)
	// This process may have other rights than the run has, as when it has entered the run's container.
	runs, _ := recordstore.ListAll() // a run that cannot be listed keeps its pauses
	if slices.ContainsFunc(runs, func(r recordstore.Run) bool { return r.Path == path && r.NoPtrace }) {
		where.DropPauses(converted)
	}
	return converted, nil
}

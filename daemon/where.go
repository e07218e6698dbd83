package daemon

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
)

// Where answers from the record at a path as the API's method "where" does, but needs no daemon.
func Where(path string, params api.WhereParams) (*api.WhereResult, error) {
	result, err := where.AskRecord(path, params.Text, params.Services)
	if err != nil {
		return nil, err
	}
	return Answers(result), nil
}

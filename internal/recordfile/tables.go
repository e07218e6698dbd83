package recordfile

import (
	"os"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A TableReader reads the site tables of records, each only once. It is quick if none is new. The zero value is ready for use.
type TableReader struct {
	seen map[uint64]bool // by [record.Program.Hash]
}

// ReadNew returns the tables in the record at a path that r has not returned
// before, in the order in which their programs joined. It also returns how many tables the record has.
func (r *TableReader) ReadNew(path string) (tables []*site.Table, total int, _ error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer f.Close()
	var state record.State
	if err := readValue(f, &state, stateOffset); err != nil {
		return nil, 0, err
	}
	if r.seen == nil {
		r.seen = make(map[uint64]bool)
	}
	for _, stored := range state.Programs {
		if stored.Hash == 0 {
			break
		}
		total++
		if r.seen[stored.Hash] {
			continue
		}
		table, err := readTable(f, stored)
		if err != nil {
			return tables, total, err
		}
		r.seen[stored.Hash] = true
		tables = append(tables, table)
	}
	return tables, total, nil
}

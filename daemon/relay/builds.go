package relay

import (
	"encoding/json"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/pathmap"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// A buildSender tells the outer end of each binary that a message may name the files of. It is safe for concurrent use.
type buildSender struct {
	out *frameWriter

	mu      sync.Mutex  // guards the fields below, and is held until a build has been sent
	program api.Program // from the daemon's latest state
	tables  recordfile.TableReader
}

// sendBefore sends the builds that are new at the time of a daemon's message.
// A child process or a rebuilt program can join the record at any moment, with no change of the state.
func (b *buildSender) sendBefore(message []byte) {
	var notification struct {
		Method string
		Params struct{ Program *api.Program }
	}
	_ = json.Unmarshal(message, &notification) // Most messages are no state.
	b.mu.Lock()
	defer b.mu.Unlock()
	previous := b.program.PID
	if program := notification.Params.Program; notification.Method == api.NotifyState && program != nil {
		b.program = *program
	}
	// A program that keeps no record, or is held before its first instruction, is in no record.
	if b.sendTables(b.program.Record) == 0 && b.program.PID != previous {
		executable, _ := process.Executable(b.program.PID)
		if table, err := site.ReadBinary(executable); err == nil {
			b.out.send(frame{Build: pathmap.Describe(table)})
		}
	}
}

// sendRecord sends the builds that are new in the record at a path.
func (b *buildSender) sendRecord(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sendTables(path)
}

// sendTables is like sendRecord, for a caller that holds b.mu. It returns how many builds the record has.
func (b *buildSender) sendTables(path string) int {
	tables, total, _ := b.tables.ReadNew(path) // With no table, the paths only stay remote.
	for _, table := range tables {
		b.out.send(frame{Build: pathmap.Describe(table)})
	}
	return total
}

package record

import "github.com/rtsearch/rtsearch/agent/rt"

// Variable is the environment variable that holds the path of the [File] to join.
const Variable = "RTSEARCH_RECORD"

// Magic starts a [File]. Its last byte is the version of the layout, of the meaning of
// the entries, and of the site tables in the file.
const Magic = "rtsearch.record1"

// The capacities of a [File].
const (
	MaxPrograms = 1 << 10
	tablesSize  = 64 << 20
	namedLen    = 1 << 18
)

// A File is the record of one run. It is sparse, so the parts that are not in use take no room.
type File struct {
	Magic [len(Magic)]byte
	State

	// Named is a hash set of the return addresses that have entries of the kind [Frame].
	Named  [namedLen]uint64
	Tables [tablesSize]byte
	Logs   [logsSize]byte // see [Log.Region]
}

// A State is the small part of a [File] that says what the rest holds.
type State struct {
	Processes uint64 // how many processes have joined

	// These fields are not zero if the file lacks something.
	SkippedValues uint64 // a place was over its limit, or a value was too long to keep whole
	SkippedOutput uint64 // a write was too long to keep whole
	Unrecorded    uint64 // a process could not join, because there was no room for its program

	// Programs lists the executables and plugins of the processes.
	Programs   [MaxPrograms]Program
	TablesUsed uint64

	Sequence Counter          // the number of the latest entry
	Heads    [NumLogs]Counter // how many bytes each log has handed out, counting those that it has overwritten
}

// A Counter has a cache line to itself, because all threads add to it.
type Counter struct {
	N uint64
	_ [56]byte
}

// A Program is an executable or a plugin.
type Program struct {
	Hash  uint64  // zero for a free element
	Table rt.Span // the encoded site table, in [File.Tables]
	// Host is zero for an executable. For a plugin, it is one more than the index of the executable that has loaded it.
	Host uint64
}

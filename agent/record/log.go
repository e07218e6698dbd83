package record

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// A Log is a part of a [File] to which entries are appended. Each entry goes to exactly one log.
type Log int

// The logs. The first three keep their entries for good, and take no more when they are full.
// The others are rings, which overwrite their oldest entries.
const (
	FramesLog Log = iota // the names of return addresses
	FilesLog             // the first reading of each part of a file, and the sources of templates
	FirstLog             // the first few entries of each place

	RareOutputLog // what leaves the program at places that have been quiet lately
	OutputLog     // what leaves it at busy places
	RareValuesLog // the other entries of quiet places
	ValuesLog     // the other entries of busy places

	NumLogs
)

// The capacities of the logs. An answer reads them all, so they also bound the time that it takes.
const (
	framesSize = 24 << 20
	filesSize  = 16 << 20
	firstSize  = 16 << 20
	rareSize   = 8 << 20
	outputSize = 16 << 20
	valuesSize = 12 << 20

	logsSize = framesSize + filesSize + firstSize + 2*rareSize + outputSize + valuesSize + uint64(NumLogs)*MaxEntrySize
)

var capacities = [NumLogs]uint64{framesSize, filesSize, firstSize, rareSize, outputSize, rareSize, valuesSize}

// IsRing reports whether l overwrites its oldest entries.
func (l Log) IsRing() bool { return l > FirstLog }

// Region says where l lies in [File.Logs]. The entry at position p starts at start + p%capacity. It may
// reach past the capacity, because each log has room for one more entry there. So no entry is ever split.
func (l Log) Region() (start, capacity uint64) {
	for _, earlier := range capacities[:l] {
		start += earlier + MaxEntrySize
	}
	return start, capacities[l]
}

// An entry is an entry on its way to a log. Its text is the concatenation of its parts.
type entry struct {
	Header
	name  string
	parts []string
	// The stack is an array, because storing a slice here would take a write barrier.
	// The runtime may print, and so add an entry, on a thread that cannot run one.
	pcs [MaxFrames]uintptr
}

// stack returns the return addresses of e, innermost first.
func (e *entry) stack() []uintptr { return e.pcs[:e.NumFrames] }

// append adds e to l, and reports whether there was room. It stores e.TextLen bytes of the text.
func (l Log) append(e *entry) bool {
	start, capacity := l.Region()
	head := &file.Heads[l].N
	erased := file.Magic[0] == 0 // by 'rtsearch forget'
	if erased || !l.IsRing() && *head >= capacity {
		return false
	}
	e.NameLen = uint16(min(len(e.name), MaxName))
	size := e.Size()
	position := rt.AtomicAdd(head, size) - size
	if !l.IsRing() && position >= capacity {
		return false
	}

	room := file.Logs[start+position%capacity:][:size]
	header := (*Header)(unsafe.Pointer(&room[0]))
	*header = e.Header
	stack := unsafe.Slice((*uint32)(unsafe.Add(unsafe.Pointer(header), HeaderSize)), e.NumFrames)
	for i, pc := range e.stack() {
		stack[i] = relative(pc)
	}
	room = room[HeaderSize+4*uint64(len(stack)):]
	room = room[copy(room[:e.NameLen], e.name):][:e.TextLen]
	for _, part := range e.parts {
		room = room[copy(room, part):]
	}
	atomicStore(&header.Commit, CommitWord(position))
	return true
}

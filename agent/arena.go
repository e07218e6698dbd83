package agent

// TraceVariable is the environment variable that names the file of an [Arena].
const TraceVariable = "RTSEARCH_TRACE"

// ArenaMagic starts an [Arena]. Its last byte is the version of the layout.
const ArenaMagic = "rtsearch.arena/2"

// The capacities of an [Arena].
const (
	MaxPrograms = 256
	MaxEntries  = 1 << 18
	HeapSize    = 256 << 20
)

// An Arena is a file that a tracer and all traced processes have mapped. Each match is
// in it before its probe returns, so no way of ending a process can lose one. Only
// the first match of a site takes room, and unused pages take none.
type Arena struct {
	Magic   [len(ArenaMagic)]byte
	Reach   uint64
	Matcher Matcher

	Processes uint64 // how many have joined
	Listed    uint64 // how much of Order has been handed out
	Used      uint64 // and of Heap
	Lost      uint64 // how many matches, or programs, there was no room for

	Programs [MaxPrograms]Program
	Order    [MaxEntries]uint64 // one more than the index of each entry; zero until it is complete
	Entries  [2 * MaxEntries]Entry
	Heap     [HeapSize]byte

	Shortcuts Shortcuts

	// Hosts holds, for each of Programs that is a plugin, one more than the index of the program that has loaded it.
	Hosts [MaxPrograms]uint64
}

// A Program is an executable or a plugin, of which one process or more have joined. They wait for the
// tracer to judge its constants, since only the tracer can decode its table.
type Program struct {
	Hash        uint64 // of its table; zero for a free place
	Phase       uint64
	Name, Table Span
	Constants   Span // the sorted ids of those that match
}

// The phases of a [Program], after the first.
const (
	Announced = iota + 1 // it has its name and table
	Judged               // and its constants
)

// An Entry counts the matches of one site in one program.
type Entry struct {
	Key, Count uint64
	First      Span // a [Record]; empty if there was no room for it
	// Goroutines holds the first that matched here. Each is the number
	// of a process, shifted left by [GoroutineBits], and an id.
	Goroutines [12]uint64
}

// GoroutineBits is how many bits of a goroutine's id an [Entry] keeps.
const GoroutineBits = 40

// A Record describes a [Hit].
type Record struct {
	Program, Goroutine uint64
	Time               int64 // in nanoseconds since 1970
	Site, After        uint64
	Hook               Hook
	End, Seam, Length  uint64
	Offset             uint64 // of Window in the value
	Window             Span
	Frames             Span // of type [Frame], innermost first
}

// A Frame is a call in a [Record].
type Frame struct {
	Function, File Span
	Line           uint64
}

// Allocate returns room in the heap, or an empty span.
func (a *Arena) Allocate(size uintptr) Span { return allocate(&a.Used, HeapSize, size) }

// Slice returns the values in a span; none if that lies outside the heap.
func Slice[T any](a *Arena, s Span) []T { return values[T](a.Heap[:], s) }

func (a *Arena) store(text string) Span { return keep(a.Heap[:], &a.Used, text) }

package agent

import (
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A trace is a search with no debugger. This file has the layout of the file through which the
// traced processes talk to the tracer, which is rtsearch. trace.go has the processes' side.

// TraceVariable is the environment variable that holds the path of a [TraceFile].
const TraceVariable = "RTSEARCH_TRACE"

// TraceFileMagic starts a [TraceFile]. Its last byte is the version of the layout.
const TraceFileMagic = "rtsearch.arena/3"

// The capacities of a [TraceFile].
const (
	MaxPrograms = 256
	MaxEntries  = 1 << 18
	HeapSize    = 256 << 20
)

// A TraceFile is a file that the tracer and all traced processes have mapped. Each match is
// in the file before its probe returns, so no way of ending a process can lose a match.
// Only the first match of a site takes room, and unused pages take no room on the disk.
type TraceFile struct {
	Magic [len(TraceFileMagic)]byte
	// Reach, Matcher and Shortcuts are the fields of a [matcher.CompiledQuery].
	Reach   uint64
	Matcher matcher.Matcher

	Processes uint64 // how many processes have joined
	Listed    uint64 // how many elements of Order have been handed out
	Used      uint64 // how many bytes of Heap have been handed out
	Lost      uint64 // how many matches or programs could not be stored

	Programs [MaxPrograms]Program
	// Order lists the entries in the order of their first matches. An element is
	// one more than an index in Entries, or is zero until that entry is complete.
	Order   [MaxEntries]uint64
	Entries [2 * MaxEntries]Entry // a hash table with linear probing
	Heap    [HeapSize]byte

	Shortcuts matcher.Shortcuts

	// Hosts holds, for each of Programs that is a plugin, one more than the index of the program that has loaded it.
	Hosts [MaxPrograms]uint64
}

// A Program is an executable or a plugin that a traced process runs. The process waits for the
// tracer to judge which of the program's constants match, since only the tracer can decode a site table.
type Program struct {
	Hash        uint64 // a hash of Table; zero for a free element
	Phase       uint64 // zero, Announced or ConstantsStored
	Name, Table rt.Span
	Constants   rt.Span // the sorted ids of the constant sites that match
}

// The phases of a [Program].
const (
	Announced       = iota + 1 // a process has stored Name and Table
	ConstantsStored            // the tracer has stored Constants
)

// An Entry counts the matches of one site in one program.
type Entry struct {
	Key   uint64 // a hash of the program and the site; zero for a free element
	Count uint64
	First rt.Span // the [StoredHit] of the first match; empty if there was no room for it
	// Goroutines holds the first goroutines that matched here. Each is the number
	// of a process, shifted left by [GoroutineBits], plus a goroutine's id.
	Goroutines [12]uint64
}

// GoroutineBits is how many bits of a goroutine's id an [Entry] keeps.
const GoroutineBits = 40

// A StoredHit is a [Hit] in a [TraceFile]. The fields that a Hit has too mean the same here.
type StoredHit struct {
	Program     uint64 // an index in [TraceFile.Programs]
	Goroutine   uint64 // as in [Entry.Goroutines]
	Time        int64  // in nanoseconds since 1970
	Site, After uint64
	Hook        Hook
	Clues       Clues
	Field       rt.Span
	End, Seam   uint64
	Length      uint64  // the length of the whole text
	Offset      uint64  // the offset of Window in the text
	Window      rt.Span // the part of the text around the match
	Test        rt.Span // the name of the goroutine's test, if it has one
	Frames      rt.Span // the stack, as values of type [Frame], innermost first
	Provenance  StoredProvenance
}

// A Frame is a call in the stack of a [StoredHit].
type Frame struct {
	Function, File rt.Span
	Line           uint64
}

// Allocate reserves size bytes in f's heap. It returns an empty span if there is no room.
func (f *TraceFile) Allocate(size uintptr) rt.Span { return rt.Allocate(&f.Used, HeapSize, size) }

// Slice returns the values in a span of f's heap, or nil if the span lies outside the heap.
func Slice[T any](f *TraceFile, s rt.Span) []T { return rt.Slice[T](f.Heap[:], s) }

func (f *TraceFile) store(s string) rt.Span { return rt.StoreString(f.Heap[:], &f.Used, s) }

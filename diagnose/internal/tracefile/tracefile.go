// Package tracefile is rtsearch's side of the mapped file in which probed programs record their
// matches with no debugger.
//
// A program that starts with the file's path in [agent.TraceVariable] announces itself there, and waits.
// Only rtsearch can decode a site table, so it tells the program which of its constants match, and admits it.
// From then on, the program adds an entry for each site that matches, and counts further matches in that entry.
//
// The programs can write to the whole file, so no number in it is trusted as an index.
// Any access may fault if the disk is full; see [mapped.File.Guard].
package tracefile

import (
	"sync/atomic"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A File is a trace file, and how far rtsearch has read it. It is not safe for concurrent use.
type File struct {
	*mapped.File[agent.TraceFile]

	admitted int    // how many programs have been admitted
	reserved uint64 // how much of the heap was in use when the first program was admitted
	read     uint64 // how many places in the order of entries NextEntry has passed
}

// Create returns a new file for the matches of a query.
func Create(q *query.Compiled) (*File, error) {
	file, err := mapped.Create(func(contents *agent.TraceFile) {
		copy(contents.Magic[:], agent.TraceFileMagic)
		contents.Matcher = *q.Matcher()
		contents.Reach = uint64(q.Reach())
		contents.Shortcuts = *q.Shortcuts()
		// Writing these zeros gives their pages room on the disk. On a full disk, a program could
		// otherwise get a private page in their place, and wait there for an admission that it cannot see.
		contents.Processes = 0
		contents.Lost = 0
		clear(contents.Programs[:])
		clear(contents.Hosts[:])
	})
	if err != nil {
		return nil, err
	}
	return &File{File: file}, nil
}

// Admit lets the programs run that have announced themselves since the last call.
// It first calls prepare for each, with the program's index, so that prepare can call [File.SetConstants].
func (f *File) Admit(prepare func(index int, p *agent.Program)) {
	for ; f.admitted < agent.MaxPrograms; f.admitted++ {
		p := &f.Contents.Programs[f.admitted]
		if atomic.LoadUint64(&p.Phase) != agent.Announced {
			return
		}
		prepare(f.admitted, p)
		if f.admitted == 0 {
			f.reserved = atomic.LoadUint64(&f.Contents.Used)
		}
		atomic.StoreUint64(&p.Phase, agent.ConstantsStored)
	}
}

// SetConstants tells a program which of its constants match the query.
func (f *File) SetConstants(p *agent.Program, ids []site.ID) {
	p.Constants = f.Contents.Allocate(uintptr(len(ids)) * unsafe.Sizeof(site.ID(0)))
	copy(agent.Slice[site.ID](f.Contents, p.Constants), ids)
}

// NextEntry returns the next entry in the order of first matches, or nil if there is none yet.
// To keep that order, it does not go past an entry that is still being written, unless ended
// says that the program has ended: the writer may then have been killed, and the entry is skipped.
func (f *File) NextEntry(ended bool) *agent.Entry {
	contents := f.Contents
	for f.read < min(atomic.LoadUint64(&contents.Listed), agent.MaxEntries) {
		number := atomic.LoadUint64(&contents.Order[f.read]) // one more than the entry's index
		if number == 0 && !ended {
			return nil
		}
		f.read++
		if number != 0 && number <= uint64(len(contents.Entries)) {
			return &contents.Entries[number-1]
		}
	}
	return nil
}

// FirstMatch returns the first match that an entry has counted, or nil if there was no room to describe it.
func (f *File) FirstMatch(entry *agent.Entry) *agent.StoredHit {
	records := agent.Slice[agent.StoredHit](f.Contents, entry.First)
	if len(records) == 0 {
		return nil
	}
	return &records[0]
}

// Frames returns the stack of a match, with the innermost call first.
func (f *File) Frames(record *agent.StoredHit) []agent.Frame {
	return agent.Slice[agent.Frame](f.Contents, record.Frames)
}

// Bytes returns a span of the file's heap, without copying it.
func (f *File) Bytes(span rt.Span) []byte { return agent.Slice[byte](f.Contents, span) }

// Text returns a copy of a span of the file's heap.
func (f *File) Text(span rt.Span) string { return string(f.Bytes(span)) }

// Reset forgets all matches, so that the file can serve another run. The first program
// stays admitted, and so does not have to wait again. No program may be running.
func (f *File) Reset() {
	contents := f.Contents
	f.read = 0
	for entry := f.NextEntry(true); entry != nil; entry = f.NextEntry(true) {
		*entry = agent.Entry{}
	}
	clear(contents.Order[:f.read])
	f.read = 0
	if f.admitted > 0 {
		contents.Listed = 0
		contents.Used = f.reserved
	}
}

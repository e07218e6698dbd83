// Package arena readies the memory in which programs note their matches.
package arena

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A File holds an arena. Its path is the value for [agent.TraceVariable].
type File = mapped.File[agent.Arena]

// Open returns a new arena for a query.
func Open(q *query.Compiled) (*File, error) {
	f, err := mapped.Create[agent.Arena]()
	if err != nil {
		return nil, err
	}
	if err := prepare(f, q); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func prepare(f *File, q *query.Compiled) (err error) {
	defer f.Guard(&err)()
	a := f.Contents
	copy(a.Magic[:], agent.ArenaMagic)
	a.Matcher, a.Reach, a.Shortcuts = *q.Matcher(), uint64(q.Reach()), *q.Shortcuts()
	// Writing these gives them room on the disk. A program could otherwise wait for an answer in a page of its own.
	a.Processes, a.Lost = 0, 0
	clear(a.Programs[:])
	clear(a.Hosts[:])
	return nil
}

// SetConstants tells a program which of its constants match.
func SetConstants(a *agent.Arena, p *agent.Program, ids []site.ID) {
	p.Constants = a.Allocate(uintptr(len(ids)) * unsafe.Sizeof(site.ID(0)))
	copy(agent.Slice[site.ID](a, p.Constants), ids)
}

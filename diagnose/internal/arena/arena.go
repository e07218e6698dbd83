// Package arena readies the memory in which programs note their matches.
package arena

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Open returns a new one for a query, and the value for [agent.TraceVariable].
func Open(q *query.Compiled) (_ *agent.Arena, path string, release func(), _ error) {
	a, path, release, err := child.Share[agent.Arena]()
	if err != nil {
		return nil, "", nil, err
	}
	copy(a.Magic[:], agent.ArenaMagic)
	a.Matcher, a.Reach, a.Shortcuts = *q.Matcher(), uint64(q.Reach()), *q.Shortcuts()
	return a, path, release, nil
}

// SetConstants tells a program which of its constants match.
func SetConstants(a *agent.Arena, p *agent.Program, ids []site.ID) {
	p.Constants = a.Allocate(uintptr(len(ids)) * unsafe.Sizeof(site.ID(0)))
	copy(agent.Slice[site.ID](a, p.Constants), ids)
}

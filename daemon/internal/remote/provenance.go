package remote

import (
	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/source"
)

// rawProvenance has the layout of [agent.Provenance], with no pointers.
type rawProvenance struct {
	kind                   uint64
	dir, path              span
	offset, length         uint64
	template, name, output span
}

// decode copies a provenance out of the program. A match is of use
// without one, so it returns none if it fails, or if a template is too large to have a source.
func (raw *rawProvenance) decode(memory proc.MemoryReader) agent.Provenance {
	if raw.template.len > source.MaxFileSize {
		return agent.Provenance{}
	}
	p := agent.Provenance{Kind: agent.ProvenanceKind(raw.kind), Offset: raw.offset, Length: raw.length}
	for field, at := range map[*string]span{
		&p.File.Dir: raw.dir, &p.File.Path: raw.path, &p.Template: raw.template, &p.Name: raw.name, &p.Output: raw.output,
	} {
		value, err := text{memory: memory, parts: []span{at}}.read(0, at.len)
		if err != nil {
			return agent.Provenance{}
		}
		*field = value
	}
	return p
}

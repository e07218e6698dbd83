package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A StoredProvenance is a [Provenance] in a [TraceFile].
type StoredProvenance struct {
	Kind                              ProvenanceKind
	Offset, Length                    uint64
	Dir, Path, Template, Name, Output rt.Span
}

// Load returns the provenance that s describes. It copies the texts out of f.
func (s *StoredProvenance) Load(f *TraceFile) Provenance {
	text := func(span rt.Span) string { return string(Slice[byte](f, span)) }
	return Provenance{
		Kind: s.Kind, Offset: s.Offset, Length: s.Length, File: File{Dir: text(s.Dir), Path: text(s.Path)},
		Template: text(s.Template), Name: text(s.Name), Output: text(s.Output),
	}
}

// storedTemplates is a cache of the sources that are in the trace file, since many nodes of one template may match.
// An entry is a hint, which is checked against the file before it is used.
var storedTemplates [1 << 8]rt.Span

func (f *TraceFile) storeProvenance(p *Provenance) StoredProvenance {
	cached := &storedTemplates[rt.Checksum(p.Template)%uintptr(len(storedTemplates))]
	template := *cached
	if View(Slice[byte](f, template)) != p.Template {
		template = f.store(p.Template)
		*cached = template
	}
	return StoredProvenance{
		Kind: p.Kind, Offset: p.Offset, Length: p.Length, Dir: f.store(p.File.Dir), Path: f.store(p.File.Path),
		Template: template, Name: f.store(p.Name), Output: f.store(p.Output),
	}
}

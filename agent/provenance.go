package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A match has a place in the Go source, but its text may be written in a template or in a data file. The agent
// collects what it knows of that. rtsearch turns it into a line, and checks the line against the file on the disk.

// A Provenance describes the template that is running at a match, or the read that has brought the text in.
type Provenance struct {
	Kind ProvenanceKind

	// File is the file that was read. For a template, it is the file that the source has most likely come from.
	File File
	// Offset and Length are the bounds of what was read. For a template, Offset is the node's position in Template.
	// For a value in the executable, Offset is its address.
	Offset, Length uint64

	Template string // the whole source of the template
	Name     string // the name under which that source was parsed
	Output   string // what the node writes, if it is literal text
}

// A ProvenanceKind says which fields of a [Provenance] are set.
type ProvenanceKind uint64

// The kinds of provenance.
const (
	NoProvenance ProvenanceKind = iota
	FromTemplate                // a template is running
	FromRead                    // the text has just been read from a file
	FromBinary                  // the value lies in the executable, as an embedded variable does
)

// A File names a file that the program has read.
type File struct {
	Dir  string // the working directory; empty for a file of an embed.FS
	Path string // as the program has given it
}

// A Goroutine is a field of the runtime's g. It holds what the hooks know of that goroutine's work.
type Goroutine struct {
	template Execution
	reading  reading
	read     matchedRead
	lastFile File // the file that the goroutine has begun to read last
}

func ownGoroutine() *Goroutine { return (*Goroutine)(rt.SearchState()) }

// provenanceOf returns the provenance of a hit of the calling goroutine.
func provenanceOf(h *Hit) Provenance {
	g := ownGoroutine()
	read := g.read
	g.read = matchedRead{} // it belongs to the first match after the read, or to none
	node := g.template.node()
	switch {
	case read.search == h.Search && (h.Hook.Role() == Reads || h.Hook == 0 && len(h.Parts) > 0):
		return Provenance{Kind: FromRead, File: read.file, Offset: read.offset, Length: read.length}
	case node.Template != "":
		node.Kind = FromTemplate
		return node
	case h.Hook == 0 && len(h.Parts) == 1 && rt.InBinary(rt.Address(h.Parts[0])):
		return Provenance{Kind: FromBinary, Offset: uint64(rt.Address(h.Parts[0]))}
	}
	return Provenance{}
}

// A Breadth says which provenances share a key.
type Breadth int

// The breadths, from the widest on.
const (
	AnyOfKind Breadth = iota
	AnyInFile
	Exactly
)

// Key returns a hash of p, which is zero if there is no provenance. The debugger mutes a site's matches by these keys.
func (p *Provenance) Key(b Breadth) uint64 {
	key := rt.Mix(0, uint64(p.Kind))
	if b >= AnyInFile && p.Kind != NoProvenance {
		key = rt.MixString(rt.MixString(rt.Mix(key, uint64(len(p.Template))), p.Name), p.File.Path)
	}
	if b == Exactly || b == AnyInFile && p.Kind == FromBinary { // the address is all that tells embedded files apart
		key = rt.Mix(rt.Mix(key, p.Offset), p.Length)
	}
	return key
}

// isMuted reports whether the debugger has muted the matches that have a key and the provenance p.
func (p *Provenance) isMuted(key uint64) bool {
	return state.Muted.Has(key^p.Key(AnyOfKind)) ||
		p.Kind != NoProvenance && (state.Muted.Has(key^p.Key(AnyInFile)) || state.Muted.Has(key^p.Key(Exactly)))
}

// templateKey returns the key of p if p is a template's, and otherwise zero.
// The same call does different things at different nodes of a template, but not at different offsets of a file.
func (p *Provenance) templateKey() uint64 {
	if p.Kind != FromTemplate {
		return 0
	}
	return p.Key(Exactly)
}

// An Execution is a run of one template.
type Execution struct {
	state    any
	describe func(state any) Provenance
}

// node describes the node that e is at. The result has no Template if there is no such node.
func (e Execution) node() Provenance {
	if e.describe == nil {
		return Provenance{}
	}
	return e.describe(e.state)
}

// templateStep returns a hash of the text or the action that the calling goroutine's template is at, or else zero.
// One call runs a whole template, but each of those can match. An action has many nodes, and so is known by its line.
func templateStep() uint64 {
	p := ownGoroutine().template.node()
	if p.Template == "" {
		return 0
	}
	for p.Output == "" && 0 < p.Offset && p.Offset <= uint64(len(p.Template)) && p.Template[p.Offset-1] != '\n' {
		p.Offset--
	}
	p.Kind, p.Length = FromTemplate, uint64(len(p.Output))
	return p.Key(Exactly)
}

// EnterTemplate notes that the calling goroutine runs a template. At a match, describe is asked for the node that state
// is at. The result is the execution that encloses this one, and the hook must defer its method Resume.
//
// The hook runs even when no search is on, because a search may begin in a function that a template has called.
//
//go:noinline
func EnterTemplate(state any, describe func(state any) Provenance) (outer Execution) {
	g := ownGoroutine()
	outer, g.template = g.template, Execution{state, describe}
	return outer
}

// Resume makes e the execution of the calling goroutine again.
//
//go:noinline
func (e Execution) Resume() { ownGoroutine().template = e }

package answer

import (
	"cmp"
	"compress/gzip"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// indexStreams joins what was written to each stream. What a template has written is a stream too, because
// a page may be compressed by a library that has no hook, and because each of its entries has a line.
func (ix *index) indexStreams() {
	type key struct {
		isTemplate bool
		process    uint32
		stream     uint64
		name       string
	}
	lists := make(map[key]*[]*entry)
	var order []*[]*entry
	for i := range ix.Entries {
		e := &ix.Entries[i]
		k := key{isTemplate: isTemplateOutput(e), process: e.Process, stream: e.Stream, name: e.Name}
		if !k.isTemplate && e.Kind != record.Written {
			continue
		}
		if isStandard(e) {
			k = key{name: e.Name} // all processes share it, and the builtin println has no stream of its own
		}
		if lists[k] == nil {
			lists[k] = new([]*entry)
			order = append(order, lists[k])
		}
		*lists[k] = append(*lists[k], e)
	}
	for _, list := range order {
		ix.streams = append(ix.streams, joinStream(*list))
	}
}

func isTemplateOutput(e *entry) bool {
	return e.Kind == record.TemplateText || e.Kind == record.TemplateAction
}

// isStandard reports whether an entry is a write to standard output or standard error.
func isStandard(e *entry) bool {
	return e.Kind == record.Written && (e.Name == record.Stdout || e.Name == record.Stderr)
}

// streamAt returns a stream whose whole text was shown at the moment of one entry.
func streamAt(e *entry, text string) *passage {
	return &passage{raw: text, entries: []*entry{e}, offsets: []int{0}}
}

func joinStream(entries []*entry) *passage {
	p := &passage{entries: entries, offsets: make([]int, len(entries))}
	texts := make([]string, len(entries))
	length := 0
	for i, e := range entries {
		p.offsets[i] = length
		texts[i] = e.Text
		length += len(e.Text)
	}
	p.raw = strings.Join(texts, "")
	return p
}

// fillActions gives a text to the template actions that lack one because their value is no
// string. A template prints such a value with package fmt, whose entry comes soon after.
func fillActions(r *recordfile.Record) {
	const maxDistance = 64 // a String method and other goroutines can make entries in between
	moved := false
	for i := range r.Entries {
		action := &r.Entries[i]
		if action.Kind != record.TemplateAction || action.Text != "" {
			continue
		}
		for j := i + 1; j < min(len(r.Entries), i+maxDistance); j++ {
			next := &r.Entries[j]
			if !next.SameGoroutine(action) {
				continue
			}
			if isTemplateOutput(next) {
				break
			}
			if next.Kind == record.Formatted && isPrintedByTemplate(r, next) {
				action.Text = next.Text
				action.Sequence = next.Sequence // the text has its sources before this moment, not before the action's start
				moved = true
				break
			}
		}
	}
	if moved {
		slices.SortStableFunc(r.Entries, func(a, b entry) int { return cmp.Compare(a.Sequence, b.Sequence) })
	}
}

func isPrintedByTemplate(r *recordfile.Record, e *entry) bool {
	stack := r.Stack(e)
	return len(stack) > 2 && stack[2].Function == "text/template.(*state).printValue" // above doPrint and Fprint
}

// derivedStreams returns further forms of the streams, which take longer to make and are seldom needed.
func (ix *index) derivedStreams() (derived []*passage) {
	var standard []*passage
	for _, p := range ix.streams {
		switch first := p.entries[0]; {
		case isStandard(first):
			standard = append(standard, p)
		case first.Kind == record.Written:
			derived = append(derived, decompress(p)...)
		}
		if isTerminal(p.entries[0]) {
			derived = append(derived, replayScreens(p)...)
		}
	}
	if len(standard) == 2 { // a terminal shows both streams together
		all := slices.DeleteFunc(slices.Clone(ix.byKind[record.Written]), func(e *entry) bool { return !isStandard(e) })
		derived = append(derived, joinStream(all))
	}
	foldAll(derived)
	return derived
}

// isTerminal reports whether an entry is a write to what may be a terminal.
func isTerminal(e *entry) bool { return isStandard(e) || namesTerminal(e.Name) }

// namesTerminal reports whether a program reaches its terminal, or its console on Windows, by the name of a file.
func namesTerminal(name string) bool {
	isConsole := func(console string) bool { return strings.EqualFold(strings.TrimPrefix(name, `\\.\`), console) }
	return name == "/dev/tty" || runtime.GOOS == "windows" && (isConsole(record.Console) || isConsole("CONIN$") || isConsole("CON"))
}

// isUserInput reports whether a read from the file with a name may be of what the user types.
func isUserInput(name string) bool { return name == record.Stdin || namesTerminal(name) }

// gzipMagic starts a gzip member.
const gzipMagic = "\x1f\x8b\x08"

// decompress returns the contents of the last few gzip members that start with a write to a stream.
func decompress(p *passage) (contents []*passage) {
	const maxMembers = 4
	for i := len(p.offsets) - 1; i >= 0 && len(contents) < maxMembers; i-- {
		if member := decompressAt(p, i); member != nil {
			contents = append(contents, member)
		}
	}
	return contents
}

// decompressAt returns the contents of the gzip member that starts with the entry i of a stream, or nil if none does.
func decompressAt(p *passage, i int) *passage {
	const maxSize = 4 << 20
	if !strings.HasPrefix(p.raw[p.offsets[i]:], gzipMagic) {
		return nil
	}
	compressed := strings.NewReader(p.raw[p.offsets[i]:])
	r, err := gzip.NewReader(compressed)
	if err != nil {
		return nil
	}
	r.Multistream(false)
	text, _ := io.ReadAll(io.LimitReader(r, maxSize)) // the start of a member that is cut short is still of use
	last := p.entries[max(i, p.entryAt(len(p.raw)-compressed.Len()-1))]
	return streamAt(last, string(text))
}

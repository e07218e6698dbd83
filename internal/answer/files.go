package answer

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// A dataFile is a file that the program has read or embeds, or a part of such a file with no gap in it.
type dataFile struct {
	path   string // absolute; empty for standard input, and for an embedded file that is not in scope
	name   string // what to call the file if it has no path
	offset int    // of the part in the file
	read   *entry // the first read of the part; nil if the file is embedded, and no hook has seen it read
	// isOutput says that the program has also written to the file, so that its text comes from elsewhere.
	isOutput bool
	// inDependency says that a package out of scope embeds the file.
	inDependency bool
	// edited says that an embedded file has changed since the build. Other files are compared when they are an answer.
	edited bool
	now    *string // the file as it is on the disk, once [placeInFile] has read it
}

// indexFiles makes a passage of each data file. A file that the kernel has copied to a writer is a stream too.
func (ix *index) indexFiles() {
	outputs := make(map[string]bool) // by the key of the path
	for _, stream := range ix.streams {
		if e := stream.entries[0]; e.Kind == record.Written {
			outputs[paths.Key(ix.absolute(e, e.Name))] = true
		}
	}
	ix.indexReads(outputs)
	var disk sourcetext.Reader
	ix.indexEmbedded(&disk)

	seen := make(map[string]bool)
	for _, e := range slices.Backward(ix.byKind[record.Copied]) {
		path := ix.absolute(e, e.Text)
		key := paths.Key(path)
		if seen[key] || outputs[key] || !isUnchangedSince(path, e.Time) {
			continue
		}
		seen[key] = true
		if text := disk.Read(path); text != "" {
			ix.files = append(ix.files, &passage{raw: text, file: &dataFile{path: path, read: e}})
			ix.streams = append(ix.streams, streamAt(e, text))
		}
	}
	// A program reads its own source to print a stack trace. Those files have all of its literals, but are not their source.
	ix.files = slices.DeleteFunc(ix.files, func(p *passage) bool {
		isCompiled := func(program *recordfile.Program) bool { return program.HasCodeFrom(p.file.path) }
		return sourcetext.IsBinary(p.raw) || slices.ContainsFunc(ix.Programs(), isCompiled)
	})
}

// isUnchangedSince reports whether a file was last written before a time, in nanoseconds since 1970.
func isUnchangedSince(path string, time int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().UnixNano() <= time
}

// absolute returns the absolute form of the path of a file that a process has used at the moment of an entry.
func (ix *index) absolute(e *entry, path string) string {
	if isUserInput(path) { // such a name is no path on Windows
		return path
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if len(ix.byKind[record.Directory]) > len(ix.byKind[record.Process]) { // a process may have changed its directory since it opened the file
		e = ix.openingOf(e, path)
	}
	for _, dir := range slices.Backward(before(ix.byKind[record.Directory], e)) {
		if dir.Process == e.Process {
			return paths.Abs(dir.Text, path)
		}
	}
	return path
}

// openingOf returns the latest call with which the process of an entry has opened a path, or else the entry.
func (ix *index) openingOf(e *entry, path string) *entry {
	const maxCalls = 1024
	calls := before(ix.byKind[record.Call], e)
	for _, call := range slices.Backward(calls[max(0, len(calls)-maxCalls):]) {
		if call.Text == path && call.Process == e.Process {
			return call
		}
	}
	return e
}

// indexReads joins the reads of each file where they follow on from each other.
func (ix *index) indexReads(outputs map[string]bool) {
	type position struct {
		path   string
		offset uint64
	}
	var parts []*[]*entry
	ends := make(map[position]*[]*entry) // the part that ends at each position
	for _, e := range ix.byKind[record.FileRead] {
		path := ix.absolute(e, e.Name)
		part := ends[position{path, e.Detail}]
		if part == nil {
			part = new([]*entry)
			parts = append(parts, part)
		}
		*part = append(*part, e)
		delete(ends, position{path, e.Detail})
		ends[position{path, e.Detail + uint64(len(e.Text))}] = part
	}

	known := make(map[string][]*passage) // by the key of the path
	for _, part := range parts {
		first := (*part)[0]
		path := ix.absolute(first, first.Name)
		key, text := paths.Key(path), joinStream(*part).raw
		f := &dataFile{path: path, offset: int(first.Detail), read: first, isOutput: outputs[key]}
		isRepeat := func(p *passage) bool {
			at := f.offset - p.file.offset
			return 0 <= at && at <= len(p.raw) && strings.HasPrefix(p.raw[at:], text)
		}
		if earlier := known[key]; len(earlier) > 0 && (isRepeat(earlier[0]) || isRepeat(earlier[len(earlier)-1])) {
			continue
		}
		switch {
		case path == record.Stdin:
			f.path, f.name = "", "standard input"
		case namesTerminal(path):
			f.path, f.name = "", "the terminal"
		case strings.HasPrefix(paths.Key(path), `\\.\PIPE\`): // to look at a pipe of Windows would connect to it
			f.path, f.name = "", "a pipe"
		}
		p := &passage{raw: text, file: f}
		known[key] = append(known[key], p)
		ix.files = append(ix.files, p)
	}
}

// indexEmbedded adds the embedded files. The record has those that were read from an embed.FS, but not their
// folders, which the site table has. A file that is embedded as a string is never read, and comes from the disk.
func (ix *index) indexEmbedded(disk *sourcetext.Reader) {
	var embedded []site.File
	absent := make(map[string]*string) // the texts that the site tables have of the files that this machine lacks, by path
	for _, program := range ix.Programs() {
		for _, p := range program.Table.Packages() {
			embedded = append(embedded, p.Embedded...)
			for _, f := range p.Embedded {
				if program.Table.IsAbsent(f.Path) {
					absent[f.Path] = new(program.Table.AbsentText(f.Path))
				}
			}
		}
	}
	done := make(map[string]bool) // by path, or by name for the files of dependencies
	for _, read := range ix.embeddedReads() {
		first := read.entries[0]
		f := &dataFile{name: "the embedded file " + first.Name, read: first}
		sum := sha256.Sum256([]byte(read.raw))
		for _, candidate := range embedded {
			if candidate.Sum == sum && sourcetext.EmbeddedAs(candidate.Path, first.Name) {
				f.path = candidate.Path
			}
		}
		f.inDependency = f.path == ""
		if absent[f.path] != nil {
			f.now = &read.raw
		}
		if key := f.path + f.name; !done[key] {
			done[key], done[f.path] = true, true
			ix.files = append(ix.files, &passage{raw: read.raw, file: f})
		}
	}
	for _, f := range embedded {
		if done[f.Path] {
			continue
		}
		done[f.Path] = true
		text := disk.Read(f.Path)
		if stored := absent[f.Path]; stored != nil {
			text = *stored
		}
		if text != "" {
			edited := sha256.Sum256([]byte(text)) != f.Sum
			ix.files = append(ix.files, &passage{raw: text, file: &dataFile{path: f.Path, edited: edited, now: &text}})
		}
	}
}

// embeddedReads returns the contents of each read of an embedded file. A long file has several entries.
func (ix *index) embeddedReads() (reads []*passage) {
	var lists [][]*entry
	latest := make(map[string]int) // the index in lists, by the file's name
	for _, e := range ix.byKind[record.EmbeddedRead] {
		if i, ok := latest[e.Name]; ok && e.Detail > 0 {
			lists[i] = append(lists[i], e)
			continue
		}
		latest[e.Name] = len(lists)
		lists = append(lists, []*entry{e})
	}
	for _, list := range lists {
		reads = append(reads, joinStream(list))
	}
	return reads
}

// placeInFile returns the line that has the byte at an offset of a file's passage. It leaves the excerpt empty.
// It reports false if the file has no path, or if the line is not known.
func placeInFile(p *passage, offset int) (_ Place, ok bool) {
	f := p.file
	if f.path == "" {
		return Place{}, false
	}
	if f.now == nil {
		var disk sourcetext.Reader
		f.now = new(disk.Read(f.path))
	}
	now := *f.now
	unchanged := f.offset <= len(now) && strings.HasPrefix(now[f.offset:], p.raw)
	if f.offset > 0 && !unchanged {
		return Place{}, false // the lines before this part were not read, and cannot be counted now
	}
	info, err := os.Stat(f.path)
	isTooLarge := err == nil && info.Size() > sourcetext.MaxFileSize
	line := 1 + strings.Count(now[:f.offset], "\n") + strings.Count(p.raw[:offset], "\n")
	return Place{File: f.path, Line: line, Edited: f.edited || !unchanged && !isTooLarge}, true
}

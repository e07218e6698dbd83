package engine

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// recordParts decides when the record of a command gets a new part: when the source has been edited, so that the lines
// of two builds are never mixed, and when the latest part is running out of room. See [recordfile.Parts].
type recordParts struct {
	recording *recordstore.Recording
	latest    string              // the path of the latest part; empty if the record cannot be divided
	sums      map[string]checksum // the source files of the latest part, by path
	seen      map[checksum]bool   // the source files of all parts
	byProcess map[int]string      // the part that each process has joined; some of them may have ended
}

type checksum = [sha256.Size]byte

// newRecordParts returns the recordParts for a recording that has just begun, or for nil.
func newRecordParts(recording *recordstore.Recording) *recordParts {
	r := &recordParts{recording: recording, sums: make(map[string]checksum), seen: make(map[checksum]bool), byProcess: make(map[int]string)}
	if recording != nil {
		if first, err := recording.NameFirstPart(); err == nil { // Otherwise the file system has no hard links.
			r.latest = first
		}
	}
	return r
}

// admit is called for a process that is about to join the record.
func (r *recordParts) admit(pid int, table *site.Table) {
	if r.latest == "" {
		return
	}
	maps.DeleteFunc(r.byProcess, func(pid int, _ string) bool { return !process.Exists(pid) })
	var files []site.File
	for _, p := range table.Packages() {
		files = append(append(files, p.Files...), p.Embedded...)
	}
	// An old binary that is started again and again is no edit, and must not push the other parts out.
	isEdit := func(f site.File) bool {
		sum, known := r.sums[f.Path]
		return known && sum != f.Sum && (!r.seen[f.Sum] || !table.Edited(f.Path))
	}
	if slices.ContainsFunc(files, isEdit) || recordfile.IsCrowded(r.latest) {
		r.begin()
	}
	for _, f := range files {
		if _, known := r.sums[f.Path]; !known {
			r.sums[f.Path] = f.Sum
		}
		r.seen[f.Sum] = true
	}
	r.byProcess[pid] = r.latest
}

// begin adds a part. If that fails, as after 'rtsearch forget', processes go on joining the part that they did.
func (r *recordParts) begin() {
	inUse := slices.Collect(maps.Values(r.byProcess))
	next, err := r.recording.BeginPart(func(path string) bool { return slices.Contains(inUse, path) })
	if err == nil {
		r.latest = next
		clear(r.sums)
	}
}

// of returns the path of the part that a process has joined, or of the record if that is not known.
func (r *recordParts) of(pid int) string {
	if path, known := r.byProcess[pid]; known {
		return path
	}
	return r.recording.Run().Path
}

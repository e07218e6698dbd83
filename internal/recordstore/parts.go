package recordstore

// This file divides the record of a long run into parts. See [recordfile.Parts].

import (
	"errors"
	"os"

	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/sparse"
)

// The limits on the parts before the latest. They never cost the part just before it, or one that is in use.
const (
	maxEarlierParts = 8
	maxEarlierSize  = 256 << 20
)

// NameFirstPart makes the record the first of several parts, and returns the path that it keeps when others follow.
func (r *Recording) NameFirstPart() (string, error) {
	first := recordfile.PartOf(r.entry.recordPath(), 1)
	return first.Path, os.Link(r.entry.recordPath(), first.Path)
}

// BeginPart adds a part to the record, and returns its path. The processes that start from now on join that part,
// and the others go on adding to theirs. It removes the oldest parts, except for those that inUse is true of.
func (r *Recording) BeginPart(inUse func(path string) bool) (string, error) {
	path := r.entry.recordPath()
	earlier := recordfile.Parts(path)
	if len(earlier) == 0 || r.entry.isForgotten() {
		return "", errors.New("the record has been removed")
	}
	trimParts(earlier, inUse)
	next := recordfile.PartOf(path, earlier[0].Number+1).Path
	if err := createLatestPart(next, path); err != nil {
		_ = os.Remove(next)
		return "", err
	}
	return next, nil
}

// createLatestPart creates a part, and gives it the record's own name too. That name is never missing meanwhile.
func createLatestPart(part, path string) error {
	if err := recordfile.Create(part); err != nil {
		return err
	}
	if err := os.Chmod(part, fileMode); err != nil {
		return err
	}
	temporary := part + ".link"
	if err := os.Link(part, temporary); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// trimParts removes those of some parts, the latest first, that exceed the limits.
func trimParts(parts []recordfile.Part, inUse func(path string) bool) {
	var size int64
	for i, part := range parts {
		size += sparse.Usage(part.Path)
		if i > 0 && (i >= maxEarlierParts || size > maxEarlierSize) && !inUse(part.Path) {
			_ = os.Remove(part.Path) // The next part tries again.
		}
	}
}

// files returns the paths of the files that hold the entry's record, one for each.
func (e *entry) files() []string {
	paths := []string{e.recordPath()}
	for i, part := range recordfile.Parts(e.recordPath()) {
		if i > 0 {
			paths = append(paths, part.Path)
		}
	}
	return paths
}

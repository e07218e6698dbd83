package position

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"go/token"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A userFile is a file as the user wrote it.
type userFile struct {
	path        string // on disk; under an overlay, this is the substitute
	src         []byte
	lineStarts  []int // offsets in src
	relocations []site.Relocation
}

// userFile returns the file that the compiler knows by name. The first call reads the
// file and lists it in the table. A file that cannot be read is empty, and is not listed.
func (m *Mapper) userFile(name string) *userFile {
	if u := m.userFiles[name]; u != nil {
		return u
	}
	if m.userFiles == nil {
		m.userFiles = make(map[string]*userFile)
	}
	u := &userFile{path: cmp.Or(m.Overlay[name], name)}
	m.userFiles[name] = u

	src, err := os.ReadFile(u.path)
	if err != nil {
		return u
	}
	u.src = src
	u.relocations = m.relocations(u.path, name, src)
	offset := 0
	for line := range bytes.Lines(src) {
		u.lineStarts = append(u.lineStarts, offset)
		offset += len(line)
	}

	listed := site.File{Path: u.path, Sum: sha256.Sum256(src)}
	frameFile := m.frameFile(name)
	if frameFile != u.path {
		listed.Replaces = frameFile
	}
	m.Table.Files = append(m.Table.Files, listed)
	m.Table.Relocations = append(m.Table.Relocations, u.relocations...)
	m.Table.Dir = cmp.Or(m.Table.Dir, filepath.Dir(frameFile))
	return u
}

// offset returns the offset of a line and column, or -1 if the file has no such line or the column is unknown.
func (u *userFile) offset(pos token.Position) int {
	if pos.Line < 1 || pos.Line > len(u.lineStarts) || pos.Column < 1 {
		return -1
	}
	return min(u.lineStarts[pos.Line-1]+pos.Column-1, len(u.src))
}

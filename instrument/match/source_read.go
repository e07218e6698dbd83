package match

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/source"
)

// maxRead limits how much of one read is searched for the line of a match.
const maxRead = 64 << 20

// A filePart is a part of a file on the disk, in which a match has been found again.
type filePart struct {
	textFile
	offset     int64 // of text in the file
	start, end int   // the bounds of the match in text
	readEnd    int   // where in text the program's read has ended
}

// inRead yields the lines that hold the text, of what the program has just read from a file.
func (f *SourceFinder) inRead(p *agent.Provenance, m *Match) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		var parts []filePart
		for _, path := range f.pathsOf(p.File) {
			if part, ok := f.readAgain(path, p, m); ok {
				parts = append(parts, part)
			}
		}
		if len(parts) != 1 {
			return
		}
		part := parts[0]
		if s := f.sourceInPart(part, part.start, part.end); s == nil || !yield(s) {
			return
		}
		for start, end := range f.occurrences(part.text[:part.readEnd], part.end) {
			if s := f.sourceInPart(part, start, end); s == nil || !yield(s) {
				return
			}
		}
	}
}

// readAgain reads what the program has read from a file, and finds the value of a match there.
// It reports false if the file has changed, or if the value has come from elsewhere.
func (f *SourceFinder) readAgain(path string, p *agent.Provenance, m *Match) (_ filePart, ok bool) {
	if text := f.table.AbsentText(path); text != "" {
		return readPart(path, strings.NewReader(text), uint64(len(text)), p, m)
	}
	// Only a regular file can be read again without an effect. The files of /proc fail the test of the size.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return filePart{}, false
	}
	file, err := os.Open(path)
	if err != nil {
		return filePart{}, false
	}
	defer file.Close()
	return readPart(path, file, uint64(info.Size()), p, m)
}

// readPart is like [SourceFinder.readAgain], given the contents of the file and their size.
func readPart(path string, file io.ReaderAt, size uint64, p *agent.Provenance, m *Match) (_ filePart, ok bool) {
	if p.Offset > size || p.Length > size-p.Offset {
		return filePart{}, false
	}
	// The value may start in an earlier read and end in a later one, and the excerpt has a margin too.
	value := m.Exact()
	around := len(value) + margin
	before := int(min(p.Offset, uint64(around)))
	readEnd := before + int(min(p.Length, maxRead))
	buffer := make([]byte, readEnd+around)
	offset := int64(p.Offset) - int64(before)
	n, err := file.ReadAt(buffer, offset)
	if err != nil && !errors.Is(err, io.EOF) || n < readEnd {
		return filePart{}, false
	}
	text := string(buffer[:n])

	from := max(0, before-m.End+1) // the text must end in the read
	i := strings.Index(text[from:], value)
	if i < 0 || from+i+m.End > readEnd || source.IsBinary(text) {
		return filePart{}, false
	}
	return filePart{textFile{path, text}, offset, from + i + m.Start, from + i + m.End, readEnd}, true
}

// sourceInPart returns the source for part.text[start:end], or nil if the lines before it cannot be counted.
func (f *SourceFinder) sourceInPart(part filePart, start, end int) *Source {
	if text := f.table.AbsentText(part.path); text != "" {
		return textFile{part.path, text}.sourceAt(ReadSource, int(part.offset)+start, int(part.offset)+end)
	}
	start = skipSpace(part.text, start, end)
	if err := f.lines.advance(part.path, part.offset+int64(start)); err != nil {
		return nil
	}
	s := &Source{Kind: ReadSource, File: part.path, Line: 1 + f.lines.count, Column: 1 + int(f.lines.offset-f.lines.lineStart)}
	setExcerpt(s, part.text, start, end)
	return s
}

// A lineCounter counts the lines of a file up to an offset. It goes on from where it has
// stopped, so that the matches in a long file do not each cost a pass over the file.
type lineCounter struct {
	file              os.FileInfo
	offset, lineStart int64
	count             int // of the line ends before offset
}

// advance moves c to an offset of a file.
func (c *lineCounter) advance(path string, offset int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !os.SameFile(c.file, info) || !c.file.ModTime().Equal(info.ModTime()) || c.file.Size() != info.Size() || offset < c.offset {
		*c = lineCounter{file: info}
	}
	_, err = io.CopyN(c, io.NewSectionReader(file, c.offset, offset-c.offset), offset-c.offset)
	return err
}

// Write counts the next bytes of the file.
func (c *lineCounter) Write(b []byte) (int, error) {
	c.count += bytes.Count(b, []byte("\n"))
	if i := bytes.LastIndexByte(b, '\n'); i >= 0 {
		c.lineStart = c.offset + int64(i) + 1
	} else if c.offset == 0 && bytes.HasPrefix(b, []byte(source.ByteOrderMark)) {
		c.lineStart = int64(len(source.ByteOrderMark))
	}
	c.offset += int64(len(b))
	return len(b), nil
}

// inEmbeddedVariable yields the lines that hold the text, if the value is all of one embedded file.
func (f *SourceFinder) inEmbeddedVariable(hit Hit, m *Match) iter.Seq[*Source] {
	var paths []string
	for _, file := range f.embedded() {
		if len(file.text) == hit.Length && strings.HasPrefix(file.text[min(max(hit.Offset, 0), hit.Length):], hit.Window) {
			paths = append(paths, file.path)
		}
	}
	if len(paths) != 1 {
		return func(func(*Source) bool) {}
	}
	return f.inRead(&agent.Provenance{File: agent.File{Path: paths[0]}, Length: uint64(hit.Length)}, m)
}

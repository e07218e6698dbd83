package pathmap

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A localFile is what is known of a local file. It holds for as long as the file keeps the size and the time in info.
type localFile struct {
	path string
	info os.FileInfo
	sum  string // as in [Package.Sums]; empty if the file cannot be read, or is too large
}

// read returns the present state of a local file. Each stop names many files, so it keeps their checksums.
func (m *Mapper) read(path string) *localFile {
	info, err := os.Stat(path)
	if err != nil || info.Size() > site.MaxSummed {
		return new(localFile)
	}
	if f := m.files[path]; f != nil && f.info.Size() == info.Size() && f.info.ModTime().Equal(info.ModTime()) {
		return f
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return new(localFile)
	}
	sum := sha256.Sum256(data)
	m.files[path] = &localFile{path, info, hex.EncodeToString(sum[:])}
	return m.files[path]
}

// line returns the text of a line, or "" if the file has no such line.
func (f *localFile) line(number int) string {
	if lines := source.ReadLines(f.path); 0 < number && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}

// has reports whether the file has the words of an excerpt on its line. An excerpt may be cut short, and may hide secrets.
func (f *localFile) has(q quote) bool {
	line := f.line(q.line)
	for word := range strings.FieldsSeq(strings.NewReplacer("…", " ", "•", " ").Replace(q.excerpt)) {
		if !strings.Contains(line, word) {
			return false
		}
	}
	return line != ""
}

package source

import (
	"os"
	"path/filepath"
	"strings"
)

// The limits of a [Reader].
const (
	MaxFileSize  = 4 << 20
	maxTotalSize = 16 << 20
)

// A Reader reads text files up to a total size. The zero value is ready for use.
type Reader struct{ used int64 }

// Read returns the contents of a file, or "" unless it is a regular file of text within the limits.
func (r *Reader) Read(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > min(maxTotalSize-r.used, MaxFileSize) {
		return ""
	}
	data, err := os.ReadFile(path)
	text := string(data)
	if err != nil || IsBinary(text) {
		return ""
	}
	r.used += info.Size()
	return text
}

// IsBinary reports whether the contents of a file are no lines of text.
func IsBinary(text string) bool { return strings.IndexByte(text[:min(len(text), 1024)], 0) >= 0 }

// EmbeddedAs reports whether an embed.FS may have the file at path under the given name.
func EmbeddedAs(path, name string) bool { return strings.HasSuffix(filepath.ToSlash(path), "/"+name) }

// LineAround returns the bounds of the line that has the byte at an offset, without its line end.
func LineAround(text string, offset int) (start, end int) {
	start = strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return start, max(offset, start+len(strings.TrimSuffix(line, "\r")))
}

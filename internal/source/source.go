// Package source reads and names the source files that a report quotes (source.go), finds a line again
// after its file has been edited (follow.go), and tells a library's files from the user's (library.go).
// It also finds the line behind a byte of a data file (data.go), a template's output (template.go) or a constant (literal.go),
// and judges whether a template has come from a file or a constant (fit.go).
package source

import (
	"os"
	"path/filepath"
	"strings"
)

// ByteOrderMark may start a file, and is not part of the first line.
const ByteOrderMark = "\uFEFF"

// Lines splits a text into lines, without their line endings or a leading byte order mark.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, ByteOrderMark)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// ReadLines returns the lines of a file, or nil if the file cannot be read.
func ReadLines(file string) []string {
	src, _ := os.ReadFile(file)
	return Lines(string(src))
}

// Name returns the path to show for a file. The path is relative to dir if that makes it
// shorter and takes at most two "..". Otherwise Name returns file unchanged.
func Name(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil && len(rel) < len(file) && strings.Count(rel, "..") <= 2 {
		return rel
	}
	return file
}

// Same reports whether two paths name the same file or folder. If it does not exist yet, the cleaned paths must be equal.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Package source finds and names the files that a report quotes.
package source

import (
	"os"
	"path/filepath"
	"strings"
)

// ByteOrderMark may start a file, and is no part of its first line.
const ByteOrderMark = "\uFEFF"

// Lines splits a text into lines, without their ends.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, ByteOrderMark)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// ReadLines returns the lines of a file; none if it cannot be read.
func ReadLines(file string) []string {
	src, _ := os.ReadFile(file)
	return Lines(string(src))
}

// Name returns the path of a file from a folder, if that is easier to read.
func Name(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil && len(rel) < len(file) && strings.Count(rel, "..") <= 2 {
		return rel
	}
	return file
}

// Same reports whether two paths name one file or folder, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

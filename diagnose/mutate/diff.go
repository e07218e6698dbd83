package mutate

// This file shows a mutant as a diff: as a patch for tools, and as a few marked lines for people.

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// patch returns a unified diff that puts a mutant into the source, for "patch -p1" in [Report.Root].
// It returns "" for a mutant of sent SQL, which does not edit the source.
func (r *Report) patch(m *Mutant) string {
	if m.Edits == nil {
		return ""
	}
	src := r.Sources[m.Path]
	edits := slices.Clone(m.Edits)
	edits[0] = removeBlankedLines(src, edits[0])
	name := m.Path
	if strings.Contains(name, " ") {
		name += "\t" // or patch takes the space for the end of the name
	}
	unified := diff.Diff("a/"+name, []byte(src), "b/"+name, site.Apply([]byte(src), edits))
	_, patch, _ := bytes.Cut(unified, []byte("\n")) // the first line is "diff a/… b/…"
	return string(patch)
}

// removeBlankedLines widens an edit that would leave only white space on its lines, so that it removes the lines.
// It returns any other edit unchanged.
func removeBlankedLines(src string, e site.Edit) site.Edit {
	start := strings.LastIndexByte(src[:e.Start], '\n') + 1
	end := len(src)
	if i := strings.IndexByte(src[e.End:], '\n'); i >= 0 {
		end = e.End + i + 1
	}
	if e.Text == "" && strings.TrimSpace(src[start:e.Start]+src[e.End:end]) == "" {
		return site.Edit{Start: start, End: end}
	}
	return e
}

// A DiffLine is one line of the result of [Report.Diff].
type DiffLine struct {
	Sign string // "-" for a removed line, "+" for an added line, and " " for a line of context

	// The text of the line is Before + Changed + After. Changed is the part to highlight, and may be empty.
	Before, Changed, After string
}

const (
	// maxDiffLines is the most removed lines, and the most added lines, that a diff shows.
	maxDiffLines = 8
	// ellipsis is the [DiffLine.Changed] of a line that stands for the lines beyond maxDiffLines.
	ellipsis = "…"
)

// Diff returns the lines that a mutant's fault removes and adds, with one line of context on each side, and
// without their common indentation. For a mutant of sent SQL, these are lines of its first command.
func (r *Report) Diff(m *Mutant) []DiffLine {
	var original, mutated string
	switch {
	case m.Edits != nil:
		original = r.Sources[m.Path]
		fault := removeBlankedLines(original, m.Edits[0])
		mutated = string(site.Apply([]byte(original), []site.Edit{fault}))
	case m.Commands != nil:
		original = m.Commands[0].Sent
		mutated = m.Commands[0].Mutated
	}
	oldLines := source.Lines(original)
	newLines := source.Lines(mutated)
	prefix := commonPrefixLen(oldLines, newLines)
	suffix := commonSuffixLen(oldLines[prefix:], newLines[prefix:])
	removed := oldLines[prefix : len(oldLines)-suffix]
	added := newLines[prefix : len(newLines)-suffix]

	var lines []DiffLine
	if prefix > 0 {
		lines = append(lines, DiffLine{Sign: " ", Before: oldLines[prefix-1]})
	}
	lines = appendChangedLines(lines, "-", removed, added)
	lines = appendChangedLines(lines, "+", added, removed)
	if suffix > 0 {
		lines = append(lines, DiffLine{Sign: " ", Before: oldLines[len(oldLines)-suffix]})
	}
	removeCommonIndent(lines)
	return lines
}

// appendChangedLines appends the lines of one side of a diff. If the other side has as many lines, it highlights
// where each line differs from its counterpart.
func appendChangedLines(lines []DiffLine, sign string, side, otherSide []string) []DiffLine {
	for i, text := range side[:min(len(side), maxDiffLines)] {
		line := DiffLine{Sign: sign, Before: text}
		if len(otherSide) == len(side) {
			line.Before, line.Changed, line.After = splitAtDifference(text, otherSide[i])
		}
		lines = append(lines, line)
	}
	if len(side) > maxDiffLines {
		lines = append(lines, DiffLine{Sign: sign, Changed: ellipsis})
	}
	return lines
}

// splitAtDifference splits text around the part in which it differs from other, widened to whole words.
func splitAtDifference(text, other string) (before, changed, after string) {
	prefix := commonPrefixLen([]byte(text), []byte(other))
	before = strings.TrimRightFunc(text[:prefix], isWordRune)
	start := len(before)
	suffix := commonSuffixLen([]byte(text[start:]), []byte(other[start:]))
	after = strings.TrimLeftFunc(text[len(text)-suffix:], isWordRune)
	return before, text[start : len(text)-len(after)], after
}

// isWordRune reports whether r can be a part of a word. Everything outside ASCII can, even an invalid byte,
// so that a line is never split within a character.
func isWordRune(r rune) bool {
	return r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func commonPrefixLen[E comparable](a, b []E) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffixLen[E comparable](a, b []E) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// removeCommonIndent removes the leading tabs that all lines share.
func removeCommonIndent(lines []DiffLine) {
	for allIndented(lines) {
		for i := range lines {
			lines[i].Before = strings.TrimPrefix(lines[i].Before, "\t")
		}
	}
}

// allIndented reports whether some line starts with a tab, and every other line is empty or an ellipsis.
func allIndented(lines []DiffLine) bool {
	found := false
	for _, line := range lines {
		isBlank := line.Before == "" && (line.Changed == "" || line.Changed == ellipsis)
		if strings.HasPrefix(line.Before, "\t") {
			found = true
		} else if !isBlank {
			return false
		}
	}
	return found
}

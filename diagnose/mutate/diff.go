package mutate

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Patch returns a unified diff that puts a mutant into the source, for patch -p1 in the root. One of a command has none.
func (r *Report) Patch(m *Mutant) string {
	if m.Edits == nil {
		return ""
	}
	src := r.Sources[m.Path]
	edits := append([]site.Edit{tidy(src, m.Edits[0])}, m.Edits[1:]...)
	name := m.Path
	if strings.Contains(name, " ") {
		name += "\t" // or patch takes the space for its end
	}
	_, patch, _ := bytes.Cut(diff.Diff("a/"+name, []byte(src), "b/"+name, site.Apply([]byte(src), edits)), []byte("\n"))
	return string(patch)
}

// tidy widens an edit that would leave an empty line.
func tidy(src string, e site.Edit) site.Edit {
	from, to := lineAround(src, e.Start, e.End)
	if e.Text == "" && strings.TrimSpace(src[from:e.Start]+src[e.End:to]) == "" {
		return site.Edit{Start: from, End: to}
	}
	return e
}

// lineAround widens a range to whole lines.
func lineAround(src string, from, to int) (int, int) {
	if end := strings.IndexByte(src[to:], '\n'); end >= 0 {
		return strings.LastIndexByte(src[:from], '\n') + 1, to + end + 1
	}
	return strings.LastIndexByte(src[:from], '\n') + 1, len(src)
}

// A DiffLine is a line of a mutant's fault, as people read it.
type DiffLine struct {
	Sign string // "-", "+", or " " for one that stays
	// Changed is the part of the line that differs.
	Before, Changed, After string
}

// maxDiffLines is how many lines are shown of what goes, and of what comes.
const maxDiffLines = 8

// Diff returns the lines that a mutant's fault changes, between their neighbours, with no common indent.
func (r *Report) Diff(m *Mutant) []DiffLine {
	var old, next string
	switch {
	case m.Edits != nil:
		old = r.Sources[m.Path]
		next = string(site.Apply([]byte(old), []site.Edit{tidy(old, m.Edits[0])}))
	case m.Commands != nil:
		old, next = m.Commands[0].Sent, m.Commands[0].Mutated
	}
	before, after := source.Lines(old), source.Lines(next)
	head, tail := 0, 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	for head+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	var lines []DiffLine
	add := func(sign string, texts, others []string) {
		for i, text := range texts[:min(len(texts), maxDiffLines)] {
			if lines = append(lines, DiffLine{Sign: sign, Before: text}); len(others) == len(texts) {
				lines[len(lines)-1].mark(others[i])
			}
		}
		if len(texts) > maxDiffLines {
			lines = append(lines, DiffLine{Sign: sign, Changed: "…"})
		}
	}
	gone, come := before[head:len(before)-tail], after[head:len(after)-tail]
	add(" ", before[max(0, head-1):head], nil)
	add("-", gone, come)
	add("+", come, gone)
	add(" ", before[len(before)-tail:][:min(tail, 1)], nil)
	return outdent(lines)
}

// mark finds the whole words in which a line differs from another.
func (l *DiffLine) mark(other string) {
	text, head, tail := l.Before, 0, 0
	for head < min(len(text), len(other)) && text[head] == other[head] {
		head++
	}
	inWord := func(r rune) bool { return r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	head = len(strings.TrimRightFunc(text[:head], inWord))
	for head+tail < min(len(text), len(other)) && text[len(text)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	tail = len(strings.TrimLeftFunc(text[len(text)-tail:], inWord))
	l.Before, l.Changed, l.After = text[:head], text[head:len(text)-tail], text[len(text)-tail:]
}

func outdent(lines []DiffLine) []DiffLine {
	for {
		indented := 0
		for _, l := range lines {
			if strings.HasPrefix(l.Before, "\t") {
				indented++
			} else if l.Before != "" || l.Changed != "…" && l.Changed != "" {
				return lines
			}
		}
		if indented == 0 {
			return lines
		}
		for i := range lines {
			lines[i].Before = strings.TrimPrefix(lines[i].Before, "\t")
		}
	}
}

package mcp

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/internal/render"
)

// These limits are in bytes.
const (
	maxData      = 12_000 // all of a result's data
	maxOutput    = 3_000  // a program's output, a response, or the output of a build
	maxScreen    = 5_000
	maxVariables = 2_000 // the variables that come with a stop, unasked
	maxInspected = 6_000 // all that inspect shows of one kind
	minLine      = 240   // a line of output is never cut shorter than this
)

// A result is the text that a call returns. It has up to three parts:
//
//	shop has ended with exit code 1.       what has happened
//	<data-k3j9x2qa>
//	Output:                                the data
//	| open shop.db: permission denied
//	</data-k3j9x2qa>
//	Call where with a text that …          what to do next
//
// Whatever the program could have chosen, even the name of a file, goes into the data. The tags get a random id when
// the data is complete, so no text can close them. Within them, the program's text is escaped, and never starts a line.
type result struct {
	lead, next []string
	buffer     strings.Builder
	data       *render.Text // writes to buffer
	failed     bool
}

func newResult(dir string) *result {
	r := new(result)
	r.data = render.NewPlainText(&r.buffer, dir)
	return r
}

// say adds a sentence before the data.
func (r *result) say(format string, args ...any) {
	r.lead = append(r.lead, render.Escape(fmt.Sprintf(format, args...)))
}

// suggest adds a sentence after the data.
func (r *result) suggest(format string, args ...any) {
	r.next = append(r.next, render.Escape(fmt.Sprintf(format, args...)))
}

// A misuse is an error in the server's own words. It says what to do instead.
type misuse string

func (m misuse) Error() string { return string(m) }

func misusef(format string, args ...any) error { return misuse(fmt.Sprintf(format, args...)) }

// fail marks the result as an error. Any error but a misuse may quote the program, and so is data.
func (r *result) fail(err error) {
	r.failed = true
	if m, ok := errors.AsType[misuse](err); ok {
		r.say("%s", clip(string(m), maxOutput))
		return
	}
	r.quote("Error", err.Error(), maxOutput)
}

// text returns the whole result.
func (r *result) text() string {
	parts := []string{strings.Join(r.lead, " ")}
	if data := strings.Trim(r.buffer.String(), "\n"); data != "" {
		id := strings.ToLower(rand.Text()[:8])
		parts = append(parts, "<data-"+id+">", clip(data, maxData), "</data-"+id+">")
	}
	parts = append(parts, strings.Join(r.next, " "))
	return strings.Trim(strings.Join(parts, "\n"), "\n")
}

// quote adds a text to the data under a title, with a bar before each line. If that would take
// more than about limit bytes, it keeps the first and the last lines. It reports whether it has left out any text.
func (r *result) quote(title, text string, limit int) (cut bool) {
	lines := visibleLines(text)
	if len(lines) == 0 {
		return false
	}
	size := 0
	for i, line := range lines {
		lines[i] = strings.TrimRight("| "+render.Code(line), " ")
		size += len(lines[i]) + 1
	}
	if size > limit {
		lines = abridge(lines, limit)
	}
	r.data.Printf("%s:\n%s\n", title, strings.Join(lines, "\n"))
	return size > limit
}

// visibleLines returns the lines of a text as a terminal would show them, without the blank ones at both ends.
func visibleLines(text string) (lines []string) {
	for line := range strings.Lines(ansi.Strip(text)) {
		line = strings.TrimRight(line, " \t\r\n")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar draws over itself
		if line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	if last := len(lines) - 1; last >= 0 && lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// abridge shortens the long lines, and replaces those in the middle with a count, so that about limit bytes are left.
func abridge(lines []string, limit int) []string {
	width := max(minLine, limit/len(lines))
	var head, tail []string
	for size := 0; len(lines) > 0 && size < limit || len(lines) == 1; { // A count would save little on one line.
		if size < limit/3 {
			head = append(head, clip(lines[0], width))
			size += len(head[len(head)-1]) + 1
			lines = lines[1:]
		} else {
			tail = append([]string{clip(lines[len(lines)-1], width)}, tail...)
			size += len(tail[0]) + 1
			lines = lines[:len(lines)-1]
		}
	}
	if len(lines) > 0 {
		head = append(head, "… "+render.Count(len(lines), "line")+" left out")
	}
	return append(head, tail...)
}

// clip cuts a text off after about limit bytes, and says how much is missing.
func clip(text string, limit int) string {
	head := render.Clip(text, 0, limit)
	if head == text {
		return text
	}
	return fmt.Sprintf("%s… (+%d bytes)", head, len(text)-len(head))
}

package render

import (
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/internal/source"
)

// A Text is an [Output] for people.
type Text struct {
	// Dir is the folder that the names of files are shown relative to. NewText sets it to the current folder.
	Dir string
	// Width is how many columns a line should have at most. NewText sets it to the width of a terminal.
	Width int

	results stickyWriter
	notes   stickyWriter // for remarks that are not results, such as warnings
	styled  bool         // the results may have colours
	linked  bool         // the results may have hyperlinks
}

// defaultWidth is the [Text.Width] of a pipe or a file.
const defaultWidth = 100

// NewText returns a Text that writes results to one file, and remarks to another, which may be the same.
func NewText(results, notes *os.File) *Text {
	dir, _ := os.Getwd() // without it, paths stay absolute
	width, _, err := term.GetSize(int(results.Fd()))
	if err != nil || width <= 0 {
		width = defaultWidth
	}
	return &Text{
		Dir:     dir,
		Width:   width,
		results: stickyWriter{w: results},
		notes:   stickyWriter{w: notes},
		styled:  wantsStyles(results),
		linked:  supportsLinks(results),
	}
}

// Printf writes a part of the results.
func (t *Text) Printf(format string, args ...any) { t.results.printf(format, args...) }

// Println writes a line of the results in one style.
func (t *Text) Println(style Style, line string) { t.Printf("%s\n", t.Paint(style, line)) }

// Notef writes a remark, as a line that starts with the name of rtsearch.
func (t *Text) Notef(format string, args ...any) { t.notes.printf("rtsearch: "+format+"\n", args...) }

// Warning implements [Output].
func (t *Text) Warning(message string) { t.Notef("warning: %s", EscapeLines(message)) }

// Err implements [Output].
func (t *Text) Err() error { return t.results.err }

// Path returns the escaped name of a file, which is relative if the file is in or near [Text.Dir].
func (t *Text) Path(file string) string { return Escape(source.Name(t.Dir, file)) }

// Line returns the name of a line, as FILE:LINE.
func (t *Text) Line(file string, line int) string { return fmt.Sprintf("%s:%d", t.Path(file), line) }

// Position returns the name of a position, as FILE:LINE:COLUMN.
func (t *Text) Position(file string, line, column int) string {
	return fmt.Sprintf("%s:%d:%d", t.Path(file), line, column)
}

// Table escapes the cells of some rows, and writes them with their columns aligned.
func (t *Text) Table(rows [][]string) {
	widths := make(map[int]int)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(Escape(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(runewidth.FillRight(Escape(cell), widths[i]+2))
		}
		t.Printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}

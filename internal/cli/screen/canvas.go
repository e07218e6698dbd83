package screen

import (
	"io"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A canvas is a copy of what a program has drawn, kept by a terminal emulator.
type canvas struct {
	*vt.Emulator
	// inline says that the first row is wherever the cursor was, and not the top of the screen.
	inline      bool
	savedCursor *uv.Position // where the program has saved the cursor, if it has
}

func newCanvas(width, height int, inline bool) *canvas {
	c := &canvas{Emulator: vt.NewEmulator(width, height), inline: inline}
	c.SetScrollbackSize(1) // enough to notice that the output has scrolled
	// The real terminal answers the program's queries. The emulator would block on its own answers.
	if answers, ok := c.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
	return c
}

// write draws some output, and reports whether the emulator could follow it. A program
// can write anything, and if the emulator panics, only the picture may be lost.
func (c *canvas) write(output []byte) (ok bool) {
	defer func() { ok = recover() == nil }()
	_, _ = c.Write(output) // it fails only after Close
	return true
}

// isPicture reports whether the canvas, which may be nil, has to be painted again after other output.
// For singleKeys, see [Tracker.Leave].
func (c *canvas) isPicture(singleKeys bool) bool { return c != nil && (singleKeys || !c.inline) }

// usedRows counts the rows down to the last that is not blank.
func (c *canvas) usedRows() int {
	picture := strings.TrimRight(c.Render(), " \n")
	if picture == "" {
		return 0
	}
	return strings.Count(picture, "\n") + 1
}

// moveBelow returns the sequences that move the cursor to the first free line.
func (c *canvas) moveBelow() string {
	row, used := c.CursorPosition().Y, c.usedRows()
	switch {
	case row >= used:
		return "\r"
	case !c.inline:
		return ansi.CursorPosition(1, used) + "\r\n"
	}
	return "\r" + strings.Repeat("\n", used-row)
}

// paint returns the picture, to be written from the start of a line. Unless the canvas is
// inline, the result includes the blank rows, so that earlier text scrolls out of the way.
func (c *canvas) paint() string {
	rows := strings.Split(c.Render(), "\n")
	if c.inline {
		rows = rows[:c.inlineRows()]
	}
	return "\r" + strings.Join(rows, "\r\n")
}

// inlineRows counts the rows down to the last text or to the cursor, whichever is lower.
func (c *canvas) inlineRows() int { return max(c.usedRows(), c.CursorPosition().Y+1) }

// placeCursor returns the sequences that put the cursor back after paint, and that save
// the cursor again if the program had saved it. The terminal must already have the margins of m.
func (c *canvas) placeCursor(m *modes) string {
	moveTo := func(at uv.Position) string { return ansi.CursorPosition(at.X+1, at.Y+1-m.originRow()) }
	at := c.CursorPosition()
	switch {
	case c.inline:
		return strings.Repeat(ansi.CUU1, c.inlineRows()-1-at.Y) + ansi.CursorHorizontalAbsolute(at.X+1)
	case c.savedCursor != nil:
		return moveTo(*c.savedCursor) + m.savedStyle.String() + ansi.SaveCursor + ansi.ResetStyle + moveTo(at)
	}
	return moveTo(at)
}

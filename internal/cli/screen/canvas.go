package screen

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/internal/emulator"
)

// A canvas is a copy of what a program has drawn, kept by a terminal emulator.
type canvas struct {
	emulator.Emulator
	// inline says that the first row is wherever the cursor was, and not the top of the screen.
	inline      bool
	savedCursor *uv.Position // where the program has saved the cursor, if it has
}

func newCanvas(width, height int, inline bool) *canvas {
	return &canvas{Emulator: emulator.New(width, height), inline: inline}
}

// resize changes the size of the canvas. An inline canvas loses rows at the top, as the terminal's main screen
// does, because the rows that the program goes on to change are the last.
func (c *canvas) resize(width, height int) {
	if excess := c.inlineRows() - height; c.inline && excess > 0 {
		c.Draw([]byte(ansi.ScrollUp(excess) + ansi.CursorUp(excess)))
	}
	c.Resize(width, height)
}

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

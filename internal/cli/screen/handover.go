package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Leave returns the sequences that put the terminal in its default state, with the
// cursor below what the program has drawn. For plain output it returns nothing.
func (t *Tracker) Leave() string {
	var b strings.Builder
	if t.inSequence {
		b.WriteString(stringTerminator)
	}
	if t.alternateMode != 0 {
		b.WriteString(t.modes.resetMargins(false))
		b.WriteString(t.modes.alternateKeys.reset())
		b.WriteString(ansi.ResetMode(ansi.DECMode(t.alternateMode)))
		if t.alternateMode != modeAltScreenSaveCursor {
			b.WriteString(t.returnCursor())
		}
		b.WriteString(ansi.ResetStyle) // restoring the cursor has also restored the style that was saved with it
	} else {
		b.WriteString(t.modes.resetMargins(true))
	}
	b.WriteString(t.modes.mainKeys.reset())
	b.WriteString(t.modes.reset())
	if t.alternateMode == 0 && t.hasPicture() {
		b.WriteString(t.canvas.moveBelow())
		t.midLine = false
	}
	return b.String()
}

// hasPicture reports whether the canvas has to be painted again after other output. What follows a hidden
// cursor counts as a picture only if the program reads single keys. Otherwise it is likely a log with a spinner.
func (t *Tracker) hasPicture() bool { return t.canvas != nil && (!t.canvas.inline || t.singleKeys()) }

// returnCursor places the cursor after a switch to the main screen that does not restore it.
func (t *Tracker) returnCursor() string {
	if t.savedMainCursor {
		return ansi.RestoreCursor
	}
	return ansi.CursorPosition(1, t.height) + "\r\n"
}

// EndLine returns a line break if the program has left the cursor within a line.
func (t *Tracker) EndLine() string {
	if !t.midLine {
		return ""
	}
	t.midLine = false
	return "\r\n"
}

// Enter returns the sequences that undo [Tracker.Leave], whatever lines were written
// since. It paints the program's picture from a copy. Asking the program to redraw
// would not work with every program, and would make some evaluate the searched text again.
func (t *Tracker) Enter() string {
	var b strings.Builder
	b.WriteString(t.modes.mainKeys.set())
	if t.alternateMode != 0 {
		if t.alternateMode != modeAltScreenSaveCursor && t.savedMainCursor {
			b.WriteString(ansi.SaveCursor)
		}
		b.WriteString(ansi.SetMode(ansi.DECMode(t.alternateMode)))
		b.WriteString(ansi.CursorHomePosition + ansi.EraseEntireScreen)
		b.WriteString(t.modes.alternateKeys.set())
	}
	if !t.hasPicture() {
		b.WriteString(t.modes.setMargins(t.alternateMode == 0))
		b.WriteString(t.modes.set())
		return b.String()
	}
	b.WriteString(t.canvas.paint())
	b.WriteString(t.modes.setMargins(t.canvas.inline))
	b.WriteString(t.canvas.placeCursor(&t.modes))
	b.WriteString(t.modes.set())
	return b.String()
}

// AlternateText returns the text on the alternate screen, which [Tracker.Leave] hides.
func (t *Tracker) AlternateText() string {
	if t.alternateMode == 0 || t.canvas == nil {
		return ""
	}
	return strings.Trim(t.canvas.String(), "\n")
}

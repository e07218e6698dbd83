package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Leave returns the sequences that put the terminal in its default state, with the
// cursor below what the program has drawn. For plain output it returns nothing.
//
// interactive says that the program reads single keys. Only then are lines below a
// hidden cursor taken for a picture, and not for a log with a spinner.
func (t *Tracker) Leave(interactive bool) string {
	var b strings.Builder
	if t.overlong {
		b.WriteString(stringTerminator)
	}
	if t.alternate != 0 {
		b.WriteString(t.modes.resetMargins(false))
		b.WriteString(t.modes.alternateKeys.pop())
		b.WriteString(ansi.ResetMode(ansi.DECMode(t.alternate)))
		if t.alternate != modeAltScreenSaveCursor {
			b.WriteString(t.returnCursor())
		}
		b.WriteString(ansi.ResetStyle) // the cursor has brought its old style back
	} else {
		b.WriteString(t.modes.resetMargins(true))
	}
	b.WriteString(t.modes.mainKeys.pop())
	b.WriteString(t.modes.reset())
	if t.alternate == 0 && t.canvas.isPicture(interactive) {
		b.WriteString(t.canvas.moveBelow())
		t.midLine = false
	}
	return b.String()
}

// returnCursor places the cursor after a switch to the main screen that does not restore it.
func (t *Tracker) returnCursor() string {
	if t.savedMain {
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
// since. It paints the program's picture from a copy. To ask the program for that
// would not work with all, and would make others evaluate the searched text again.
func (t *Tracker) Enter(interactive bool) string {
	var b strings.Builder
	b.WriteString(t.modes.mainKeys.push())
	if t.alternate != 0 {
		if t.alternate != modeAltScreenSaveCursor && t.savedMain {
			b.WriteString(ansi.SaveCursor)
		}
		b.WriteString(ansi.SetMode(ansi.DECMode(t.alternate)))
		b.WriteString(ansi.CursorHomePosition + ansi.EraseEntireScreen)
		b.WriteString(t.modes.alternateKeys.push())
	}
	if !t.canvas.isPicture(interactive) {
		b.WriteString(t.modes.setMargins(t.alternate == 0))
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
	if t.alternate == 0 || t.canvas == nil {
		return ""
	}
	return strings.Trim(t.canvas.String(), "\n")
}

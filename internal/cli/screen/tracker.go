// Package screen follows what a program's output does to a terminal, so that the
// terminal can be taken from the program and given back as it was.
//
// A [Tracker] parses the output (tracker.go). It records the modes that escape sequences change
// (modes.go, keys.go), and keeps a copy of the picture of a full-screen program (canvas.go). From
// those records it makes the sequences that undo and redo the program's changes (handover.go).
// It also notes when the program asks the terminal something (query.go).
// "Sequence" always means an escape sequence. CSI, ESC and OSC are the three kinds of them.
package screen

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxHeld bounds how much of one unfinished sequence, such as an image, is held back.
const maxHeld = 1 << 20

// stringTerminator ends a sequence that holds a string, and cancels any other.
const stringTerminator = "\x1b\\"

// A Tracker reads the output of one program. It is not safe for concurrent use.
type Tracker struct {
	width, height int
	singleKeys    func() bool // reports whether the program reads single keys
	parser        *ansi.Parser
	held          []byte // an unfinished sequence or character that Scan has held back
	inSequence    bool   // a sequence has outgrown maxHeld, so the terminal has been given its start

	modes           modes
	alternateMode   int     // the mode by which the program has entered the alternate screen, or 0
	savedMainCursor bool    // the program has saved the cursor of the main screen
	canvas          *canvas // nil if the program only writes lines
	atHome          bool    // the last output moved the cursor to the top left corner
	midLine         bool    // the last text on the main screen did not end its line
	queried         bool    // see TakeQueried
}

// NewTracker returns a tracker for a terminal in its default state. singleKeys reports whether the
// program reads single keys at the time of the call.
func NewTracker(width, height int, singleKeys func() bool) *Tracker {
	t := &Tracker{singleKeys: singleKeys, parser: ansi.NewParser()}
	t.Resize(width, height)
	t.parser.SetHandler(ansi.Handler{HandleCsi: t.handleCSI, HandleEsc: t.handleESC, HandleOsc: t.handleOSC, HandleDcs: t.handleDCS})
	return t
}

// Resize tells the tracker of the terminal's size, which is zero if it is unknown.
func (t *Tracker) Resize(width, height int) {
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	if t.canvas != nil && (width != t.width || height != t.height) {
		t.canvas.resize(width, height)
	}
	t.width, t.height = width, height
}

// Scan reads some output, and returns the bytes to write to the terminal. It holds
// back an unfinished sequence or character, so that other text can follow the result.
func (t *Tracker) Scan(output []byte) (complete []byte) {
	for len(output) > 0 {
		var n int
		if t.parser.State() != parser.GroundState || output[0] == ansi.ESC {
			n, complete = t.scanSequence(output, complete)
		} else {
			n, complete = t.scanText(output, complete)
		}
		output = output[n:]
	}
	return complete
}

// Flush returns what Scan has held back, for when no more output will come. It ends
// an unfinished sequence, which would otherwise swallow the text that follows.
func (t *Tracker) Flush() []byte {
	rest := t.held
	if t.parser.State() != parser.GroundState {
		rest = append(rest, stringTerminator...)
	} else if len(rest) > 0 && t.alternateMode == 0 {
		t.midLine = true
	}
	t.parser.Reset()
	t.held = nil
	t.inSequence = false
	return rest
}

// scanText reads output up to the next sequence, and appends it to complete. It also returns how many bytes
// it has read.
func (t *Tracker) scanText(output, complete []byte) (n int, _ []byte) {
	text, _, followed := bytes.Cut(output, []byte{ansi.ESC})
	n = len(text)
	text = append(t.held, text...)
	t.held = nil
	if !followed {
		whole := wholeRunes(text)
		text, t.held = text[:whole], bytes.Clone(text[whole:])
	}
	if len(text) == 0 {
		return n, complete
	}
	t.modes.handleText(text)
	t.atHome = false
	if t.alternateMode == 0 {
		t.midLine = text[len(text)-1] != '\n'
	}
	t.draw(text)
	return n, append(complete, text...)
}

// wholeRunes returns the length of text without an unfinished character at its end.
func wholeRunes(text []byte) int {
	for i := max(len(text)-utf8.UTFMax+1, 0); i < len(text); i++ {
		if !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

// scanSequence reads output up to the end of a sequence, and appends the sequence to complete
// once it has ended. It also returns how many bytes it has read.
func (t *Tracker) scanSequence(output, complete []byte) (n int, _ []byte) {
	canvas := t.canvas
	for _, b := range output {
		n++
		// The parser would take some bytes of UTF-8 for control characters. Terminals do not.
		if b < utf8.RuneSelf {
			t.parser.Advance(b)
		}
		if t.parser.State() == parser.GroundState {
			break
		}
	}
	t.held = append(t.held, output[:n]...)
	unfinished := t.parser.State() != parser.GroundState
	if unfinished && len(t.held) < maxHeld {
		return n, complete
	}
	if t.canvas == canvas && !unfinished && !t.inSequence { // a sequence that has started a new canvas need not be drawn on it
		t.draw(t.held)
	}
	complete = append(complete, t.held...)
	t.held = t.held[:0]
	t.inSequence = unfinished
	return n, complete
}

// draw keeps the canvas up to date. Once output scrolls off the main screen, the program is taken to write plain
// lines, which need no repainting, and the canvas is dropped. That is not so for a program that
// reads single keys, which may be printing lines above its picture.
func (t *Tracker) draw(output []byte) {
	if t.canvas == nil {
		return
	}
	ok := t.canvas.Draw(output)
	if !ok || t.alternateMode == 0 && t.canvas.ScrollbackLen() > 0 && !t.singleKeys() {
		t.canvas = nil
	}
}

// startCanvas begins a blank copy of the picture, with the present modes.
func (t *Tracker) startCanvas(inline bool) {
	t.canvas = newCanvas(t.width, t.height, inline)
	t.canvas.Draw([]byte(t.modes.set()))
}

// handleCSI acts on the CSI sequences that concern the screen as a whole, and leaves the others to t.modes.
func (t *Tracker) handleCSI(cmd ansi.Cmd, params ansi.Params) {
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	t.queried = t.queried || isCSIQuery(cmd)
	wasAtHome := t.atHome
	t.atHome = cmd == 'H' && first <= 1 && second <= 1
	switch {
	case cmd.Prefix() == '?' && cmd.Intermediate() == 0 && strings.ContainsRune("hlr", rune(cmd.Final())):
		params.ForEach(0, func(_, mode int, _ bool) {
			// "r" restores a saved value, which is most likely the default.
			t.setPrivateMode(mode, cmd.Final() == 'h' || cmd.Final() == 'r' && setByDefault(mode))
		})
	case cmd == 'J' && t.alternateMode == 0 && (first == 2 || first == 0 && wasAtHome): // the whole screen is erased
		t.startCanvas(false)
	case cmd == 's':
		t.saveCursor()
	default:
		t.modes.handleCSI(cmd, params, t.alternateMode != 0)
	}
}

// The private modes that switch screens or save the cursor.
const (
	modeOldAltScreen        = 47
	modeAltScreen           = 1047
	modeSaveCursor          = 1048
	modeAltScreenSaveCursor = 1049
)

// setPrivateMode acts on "CSI ? MODE h" if on is set, and otherwise on "CSI ? MODE l".
func (t *Tracker) setPrivateMode(mode int, on bool) {
	switch mode {
	case modeOldAltScreen, modeAltScreen, modeAltScreenSaveCursor:
		if on && t.alternateMode == 0 {
			t.alternateMode = mode
			t.startCanvas(false)
		} else if !on && t.alternateMode != 0 {
			t.alternateMode = 0
			t.canvas = nil
			t.savedMainCursor = false
		}
	case modeSaveCursor:
		if on {
			t.saveCursor()
		}
	default:
		t.modes.setPrivate(mode, on)
		if mode == modeCursorVisible && !on && t.canvas == nil && t.alternateMode == 0 {
			t.startCanvas(true) // a program that hides the cursor may be about to draw below it
		}
	}
}

// handleESC is like handleCSI, for plain ESC sequences.
func (t *Tracker) handleESC(cmd ansi.Cmd) {
	switch cmd {
	case '7':
		t.saveCursor()
	case 'c': // a full reset
		t.modes = modes{}
		t.alternateMode = 0
		t.canvas = nil
		t.midLine = false
	default:
		t.modes.handleESC(cmd)
	}
}

// saveCursor records that the program has had the terminal save the cursor's position and style.
func (t *Tracker) saveCursor() {
	t.savedMainCursor = t.savedMainCursor || t.alternateMode == 0
	t.modes.savedStyle = t.modes.style
	if t.canvas != nil {
		t.canvas.savedCursor = new(t.canvas.CursorPosition())
	}
}

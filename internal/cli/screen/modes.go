package screen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// modes are the ways in which a terminal differs from its default state.
type modes struct {
	settings   []setting // in the order in which they were made, since later mouse modes win
	style      uv.Style  // the colours and attributes of the next text
	savedStyle uv.Style  // the style that was saved together with the cursor
	regionTop  int       // the first row of the scroll region, counted from 1; 0 if it is not given
	region     string    // the sequence that has set the scroll region; empty for the whole screen
	originMode bool      // rows are counted from the top of the scroll region

	mainKeys, alternateKeys keyStack // the keyboard flags of each screen
}

// A setting is one difference from the default state, given as the sequences
// that make it and undo it. Two settings with the same reset are of the same mode.
type setting struct{ set, reset string }

// update records a setting, or forgets it if the program has gone back to the default.
func (m *modes) update(differs bool, set, reset string) {
	m.settings = slices.DeleteFunc(m.settings, func(s setting) bool { return s.reset == reset })
	if differs {
		m.settings = append(m.settings, setting{set, reset})
	}
}

// set returns the sequences that make all settings. None of them moves the cursor.
func (m *modes) set() string {
	var b strings.Builder
	for _, s := range m.settings {
		b.WriteString(s.set)
	}
	if !m.style.IsZero() {
		b.WriteString(m.style.String())
	}
	return b.String()
}

// reset returns the sequences that undo [modes.set].
func (m *modes) reset() string {
	var b strings.Builder
	for _, s := range slices.Backward(m.settings) {
		b.WriteString(s.reset)
	}
	if !m.style.IsZero() {
		b.WriteString(ansi.ResetStyle)
	}
	return b.String()
}

// setMargins returns the sequences that set the scroll region and the origin mode.
// They move the cursor, unless keepCursor is set.
func (m *modes) setMargins(keepCursor bool) string {
	sequences := m.region
	if keepCursor && sequences != "" {
		sequences = ansi.SaveCursor + sequences + ansi.RestoreCursor
	}
	if m.originMode {
		sequences += ansi.SetModeOrigin
	}
	return sequences
}

// resetMargins returns the sequences that undo [modes.setMargins].
func (m *modes) resetMargins(keepCursor bool) (sequences string) {
	if m.region != "" {
		sequences = "\x1b[r"
	}
	if keepCursor && sequences != "" {
		sequences = ansi.SaveCursor + sequences + ansi.RestoreCursor
	}
	if m.originMode {
		sequences += ansi.ResetModeOrigin
	}
	return sequences
}

// originRow returns how many rows lie above the one that the terminal calls the first.
func (m *modes) originRow() int {
	if !m.originMode {
		return 0
	}
	return max(m.regionTop-1, 0)
}

// The private modes that are on by default, or that need special handling.
const (
	modeANSI          = 2
	modeWideColumns   = 3
	modeOrigin        = 6
	modeAutoWrap      = 7
	modeAutoRepeat    = 8
	modeCursorVisible = 25
)

// setByDefault reports whether a private mode is on in a terminal's default state.
func setByDefault(mode int) bool {
	return mode == modeANSI || mode == modeAutoWrap || mode == modeAutoRepeat || mode == modeCursorVisible
}

// setPrivate records a private mode. It needs no list of the modes for the mouse, focus,
// paste, cursor keys, synchronized output and so on, since all of them are off by default.
func (m *modes) setPrivate(mode int, on bool) {
	set, reset := ansi.SetMode(ansi.DECMode(mode)), ansi.ResetMode(ansi.DECMode(mode))
	switch {
	case mode == modeWideColumns: // a change would erase the screen
	case mode == modeOrigin:
		m.originMode = on
	case setByDefault(mode):
		m.update(!on, reset, set)
	default:
		m.update(on, set, reset)
	}
}

// modifyOtherKeys is the first parameter of xterm's "CSI > 4 ; LEVEL m", which changes how keys are reported.
const modifyOtherKeys = 4

// handleCSI records the lasting effect of a CSI sequence. onAlternate says that the alternate screen is shown.
func (m *modes) handleCSI(cmd ansi.Cmd, params ansi.Params, onAlternate bool) {
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	keys := &m.mainKeys
	if onAlternate {
		keys = &m.alternateKeys
	}
	switch int(cmd) {
	case 'm': // colours and attributes
		uv.ReadStyle(params, &m.style)
	case 'h', 'l': // set or reset a mode
		params.ForEach(0, func(_, number int, _ bool) {
			if mode := ansi.ANSIMode(number); mode != ansi.ModeSendReceive { // that mode is on by default, so it must not be reset
				m.update(cmd == 'h', ansi.SetMode(mode), ansi.ResetMode(mode))
			}
		})
	case 'r': // the scroll region
		m.regionTop = first
		m.region = ""
		if first > 1 || second > 0 {
			m.region = ansi.SetTopBottomMargins(first, second)
		}
	case ansi.Command(0, ' ', 'q'): // the shape of the cursor
		m.update(first != 0, ansi.SetCursorStyle(first), "\x1b[0 q")
	case ansi.Command('>', 0, 'm'):
		if first == modifyOtherKeys {
			m.update(second != 0, fmt.Sprintf("\x1b[>4;%dm", second), "\x1b[>4m")
		}
	case ansi.Command('>', 0, 'u'):
		keys.handlePush(first)
	case ansi.Command('<', 0, 'u'):
		keys.handlePop(max(first, 1))
	case ansi.Command('=', 0, 'u'):
		keys.handleSet(first, second)
	case ansi.Command(0, '!', 'p'): // a soft reset, which leaves the other settings
		m.style = uv.Style{}
		m.region = ""
		m.originMode = false
		m.setPrivate(modeCursorVisible, true)
	}
}

// handleESC records the lasting effect of a plain ESC sequence.
func (m *modes) handleESC(cmd ansi.Cmd) {
	switch {
	case cmd == '8': // restore the cursor and its style
		m.style = m.savedStyle
	case cmd == '=' || cmd == '>':
		m.update(cmd == '=', ansi.KeypadApplicationMode, ansi.KeypadNumericMode)
	case cmd.Intermediate() == '(' || cmd.Intermediate() == ')': // a character set, such as the one for line drawing
		designate := "\x1b" + string(cmd.Intermediate())
		m.update(cmd.Final() != 'B', designate+string(cmd.Final()), designate+"B")
	}
}

// handleText notes a shift to the second character set, or back.
func (m *modes) handleText(text []byte) {
	if bytes.IndexByte(text, ansi.SO) >= 0 || bytes.IndexByte(text, ansi.SI) >= 0 {
		m.update(bytes.LastIndexByte(text, ansi.SO) > bytes.LastIndexByte(text, ansi.SI), "\x0e", "\x0f")
	}
}

// The operating system commands that have a lasting effect. Adding oscReset to
// the command that sets a colour gives the command that resets the colour.
const (
	oscPalette     = 4
	oscHyperlink   = 8
	oscForeground  = 10
	oscBackground  = 11
	oscCursorColor = 12
	oscReset       = 100
)

// handleOSC records the lasting effect of an OSC sequence, whose whole text is data.
func (m *modes) handleOSC(cmd int, data []byte) {
	osc := func(format string, args ...any) string { return "\x1b]" + fmt.Sprintf(format, args...) + "\a" }
	args := strings.Split(string(data), ";")[1:]
	switch cmd {
	case oscHyperlink:
		m.update(len(args) > 1 && args[1] != "", osc("%s", data), ansi.ResetHyperlink())
	case oscForeground, oscBackground, oscCursorColor:
		if len(args) > 0 && args[0] != "?" {
			m.update(true, osc("%d;%s", cmd, args[0]), osc("%d", oscReset+cmd))
		}
	case oscReset + oscForeground, oscReset + oscBackground, oscReset + oscCursorColor:
		m.update(false, "", osc("%d", cmd))
	case oscPalette:
		for pair := range slices.Chunk(args, 2) {
			if len(pair) == 2 && pair[1] != "?" {
				m.update(true, osc("%d;%s;%s", cmd, pair[0], pair[1]), osc("%d;%s", oscReset+cmd, pair[0]))
			}
		}
	case oscReset + oscPalette:
		for _, index := range args {
			m.update(false, "", osc("%d;%s", cmd, index))
		}
		if len(args) == 0 {
			m.settings = slices.DeleteFunc(m.settings, func(s setting) bool { return strings.HasPrefix(s.reset, "\x1b]104;") })
		}
	}
}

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
	settings []setting // in the order in which they were made, since later mouse modes win
	style    uv.Style
	saved    uv.Style // with the cursor
	top      int      // the first row of the scroll region, from 1, or 0
	region   string   // the sequence that has set it
	origin   bool     // rows count from there

	mainKeys, alternateKeys keyStack
}

// A setting is one difference, as the sequences that make and undo it. The second identifies it.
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

// reset returns the sequences that undo those of set.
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
	if m.origin {
		sequences += ansi.SetModeOrigin
	}
	return sequences
}

// resetMargins returns the sequences that undo those of setMargins.
func (m *modes) resetMargins(keepCursor bool) (sequences string) {
	if m.region != "" {
		sequences = "\x1b[r"
	}
	if keepCursor && sequences != "" {
		sequences = ansi.SaveCursor + sequences + ansi.RestoreCursor
	}
	if m.origin {
		sequences += ansi.ResetModeOrigin
	}
	return sequences
}

// originRow returns how many rows lie above the one that the terminal calls the first.
func (m *modes) originRow() int {
	if !m.origin {
		return 0
	}
	return max(m.top-1, 0)
}

// The private modes that need more than to be set and reset.
const (
	modeANSI          = 2
	modeWideColumns   = 3
	modeOrigin        = 6
	modeAutoWrap      = 7
	modeAutoRepeat    = 8
	modeCursorVisible = 25
)

func setByDefault(mode int) bool {
	return mode == modeANSI || mode == modeAutoWrap || mode == modeAutoRepeat || mode == modeCursorVisible
}

// setPrivate records a private mode. It needs no list of those for the mouse, focus,
// paste, cursor keys, synchronized output and so on, since all are off by default.
func (m *modes) setPrivate(mode int, on bool) {
	set, reset := ansi.SetMode(ansi.DECMode(mode)), ansi.ResetMode(ansi.DECMode(mode))
	switch {
	case mode == modeWideColumns: // a change would erase the screen
	case mode == modeOrigin:
		m.origin = on
	case setByDefault(mode):
		m.update(!on, reset, set)
	default:
		m.update(on, set, reset)
	}
}

// The resources of xterm's "CSI > m".
const modifyOtherKeys = 4

func (m *modes) handleCSI(cmd ansi.Cmd, params ansi.Params, onAlternate bool) {
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	keys := &m.mainKeys
	if onAlternate {
		keys = &m.alternateKeys
	}
	switch int(cmd) {
	case 'm':
		uv.ReadStyle(params, &m.style)
	case 'h', 'l':
		params.ForEach(0, func(_, number int, _ bool) {
			if mode := ansi.ANSIMode(number); mode != ansi.ModeSendReceive { // which is set by default
				m.update(cmd == 'h', ansi.SetMode(mode), ansi.ResetMode(mode))
			}
		})
	case 'r':
		m.top, m.region = first, ""
		if first > 1 || second > 0 {
			m.region = ansi.SetTopBottomMargins(first, second)
		}
	case ansi.Command(0, ' ', 'q'):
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
		m.style, m.region, m.origin = uv.Style{}, "", false
		m.setPrivate(modeCursorVisible, true)
	}
}

func (m *modes) handleESC(cmd ansi.Cmd) {
	switch {
	case cmd == '8': // which restores the cursor
		m.style = m.saved
	case cmd == '=' || cmd == '>':
		m.update(cmd == '=', ansi.KeypadApplicationMode, ansi.KeypadNumericMode)
	case cmd.Intermediate() == '(' || cmd.Intermediate() == ')': // a character set, such as that for lines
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
// that of a colour gives the command that resets it.
const (
	oscPalette     = 4
	oscHyperlink   = 8
	oscForeground  = 10
	oscBackground  = 11
	oscCursorColor = 12
	oscReset       = 100
)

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

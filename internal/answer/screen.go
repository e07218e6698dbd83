package answer

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/emulator"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A full-screen program writes only the cells that change, so a line on the screen may never have been
// written whole. This file plays the program's output into a terminal emulator, and takes the pictures.

// The size of the program's terminal is not recorded. This one is large enough to hold its picture.
const screenWidth, screenHeight = 300, 100

// The emulator is slow, so it gets only the end of a long stream.
const (
	maxReplayed = 256 << 10
	maxScreens  = 100
)

// cursorMove matches the sequences that move the cursor up, or to a given place.
var cursorMove = lazy.Regexp(`\x1b\[[0-9;]*[AFGHdf]`)

// replayScreens returns the last pictures that a stream has drawn, or nil if it has only printed lines.
func replayScreens(p *passage) (screens []*passage) {
	first := p.entryAt(max(0, len(p.raw)-maxReplayed))
	if !cursorMove().MatchString(p.raw[p.offsets[first]:]) {
		return nil
	}
	terminal := emulator.New(screenWidth, screenHeight)
	entries := p.entries[first:]
	for i, e := range entries {
		if !terminal.Draw([]byte(e.Text)) { // the pictures so far are still good
			break
		}
		if len(entries)-i > maxScreens {
			continue
		}
		picture := strings.TrimSpace(terminal.String())
		if !slices.ContainsFunc(screens, func(s *passage) bool { return s.raw == picture }) {
			screens = append(screens, streamAt(e, picture))
		}
	}
	return screens
}

// Package menu is the model of a program that chooses a tea. Each major version of Bubble Tea has a main for it.
package menu

import (
	"fmt"
	"strings"
)

var teas = []string{"assam", "sencha", "烏龍", "rooibos"}

// A Menu is a list with a cursor, and a line that says what was chosen.
type Menu struct {
	Width, Height int
	cursor        int
	status        string
}

// Press acts on a key, and returns any line that is to be printed above the menu.
func (m *Menu) Press(key string) (log string) {
	switch key {
	case "j":
		m.cursor = (m.cursor + 1) % len(teas)
	case "b":
		m.status = brew(teas[m.cursor], 3)
	case "l":
		return "logged " + teas[m.cursor]
	}
	return ""
}

func brew(tea string, minutes int) string {
	var line strings.Builder
	fmt.Fprintf(&line, "Brewing \x1b[1;32m%s\x1b[m", tea)
	return line.String() + fmt.Sprintf(" for \x1b[4m%d\x1b[m minutes", minutes)
}

// View returns the picture. Its first line is as wide as the terminal.
func (m *Menu) View() string {
	title := fmt.Sprintf("Teas %dx%d", m.Width, m.Height)
	lines := []string{fmt.Sprintf("\x1b[44m%-*s|\x1b[m", m.Width-1, title)}
	for i, tea := range teas {
		if i == m.cursor {
			lines = append(lines, "\x1b[7m> "+tea+"\x1b[m")
		} else {
			lines = append(lines, "  "+tea)
		}
	}
	return strings.Join(append(lines, m.status, "q quits"), "\n")
}

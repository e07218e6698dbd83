package render

import (
	"os"

	"golang.org/x/term"
)

// A style is the parameter of an SGR escape sequence.
type style string

const (
	bold      style = "1"
	faint     style = "2"
	red       style = "31"
	green     style = "32"
	yellow    style = "33"
	highlight style = "1;7"
)

// A palette applies styles if it is true.
type palette bool

func paletteFor(f *os.File) palette {
	return palette(capable(f) && os.Getenv("NO_COLOR") == "")
}

// capable reports whether f is a terminal that knows escape sequences.
func capable(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func (p palette) paint(s style, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

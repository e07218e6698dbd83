package render

import (
	"os"

	"golang.org/x/term"
)

// A Style is a colour or a typeface. Its value is the parameter of the terminal's SGR escape sequence.
type Style string

// The styles.
const (
	Bold      Style = "1"
	Faint     Style = "2"
	Red       Style = "31"
	Green     Style = "32"
	Yellow    Style = "33"
	Blue      Style = "34"
	Magenta   Style = "35"
	Cyan      Style = "36"
	Highlight Style = "1;7" // bold, with the foreground and the background swapped
)

// With returns the combination of two styles.
func (s Style) With(other Style) Style { return s + ";" + other }

// Paint returns text in a style, or as it is if the results are to have no styles.
func (t *Text) Paint(style Style, text string) string {
	if !t.styled || style == "" || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// wantsStyles reports whether f can show styles, and the user has not turned them off.
func wantsStyles(f *os.File) bool { return supportsEscapes(f) && os.Getenv("NO_COLOR") == "" }

// supportsEscapes reports whether f is a terminal that knows escape sequences.
func supportsEscapes(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && EnableEscapes(f)
}

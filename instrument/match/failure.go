package match

// The types of a match whose Value is an error or the value of a panic, in Go's syntax.
const (
	Error = "error"
	Panic = "panic"
)

// HasText reports whether the Value of m is a text of the program's.
func (m *Match) HasText() bool { return m.Type != Statement && m.Type != Error && m.Type != Panic }

package api

// The kinds of [Source].
const (
	TemplateSource = "template" // the match was made while this line of a template ran
	ReadSource     = "read"     // the text was read from this line of a file
)

// A Source is the line of a template or of a data file that is behind a [Match]. It is an alias,
// so that the daemon can convert its own matches, which have the same fields, without a copy.
type Source = struct {
	Kind   string `json:"kind"`
	File   string `json:"file"` // a Go file, if the template is a literal
	Line   int    `json:"line"`
	Column int    `json:"column"` // in bytes, from 1

	// Excerpt is the line, or a part of it if it is long. Start and End are the bounds in it, in
	// bytes, of the text or of the template's action. They are equal if nothing can be marked.
	Excerpt string `json:"excerpt"`
	Start   int    `json:"start"`
	End     int    `json:"end"`

	// Depth is how many frames of the match's stack the template has called.
	// It is zero unless the match is in a function or a method that a template calls.
	Depth int `json:"depth,omitempty"`
}

package api

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A Query says what to search for. The options combine as grep's options do.
// Unless Fixed or Regexp is set, the text matches as it is shown: with colours, tags, escapes or other white space in it.
type Query struct {
	Text string `json:"text"`
	// Bytes takes the place of Text if the text is not UTF-8, which a JSON string cannot carry.
	Bytes      []byte `json:"bytes,omitempty"`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	WholeWord  bool   `json:"wholeWord,omitempty"`
	Regexp     bool   `json:"regexp,omitempty"`
	// Fixed is the flag -F: only the bytes of the text match. It has no effect with Regexp.
	Fixed bool `json:"fixed,omitempty"`
	// NoShortcuts is the flag --exact: each value is scanned in full each time that it is read.
	NoShortcuts bool `json:"exact,omitempty"`
	// At is the flag --at: the only line on which a match counts. If the text is empty, the
	// program matches each time that it reaches the line.
	At Line `json:"at,omitzero"`
	// Failing is the flag --failing: the line At matches only when it yields an error or panics.
	// The text, if there is one, must then be in the message of a common error, or in the fields of any other.
	Failing bool `json:"failing,omitempty"`
	// Template says that At is a line of a template, which then matches when it runs, and not when its file is read.
	Template bool `json:"template,omitempty"`
}

// SetText sets the text to search for, which need not be UTF-8.
func (q *Query) SetText(text string) {
	q.Text = text
	q.Bytes = nil
	if !utf8.ValidString(text) {
		q.Bytes = []byte(text)
	}
}

// Exact returns the text to search for, byte for byte.
func (q *Query) Exact() string {
	if q.Bytes != nil {
		return string(q.Bytes)
	}
	return q.Text
}

// Equal reports whether two queries ask for the same search.
func (q *Query) Equal(other Query) bool {
	return q.Exact() == other.Exact() && q.At == other.At && q.Failing == other.Failing && q.Template == other.Template &&
		q.IgnoreCase == other.IgnoreCase && q.WholeWord == other.WholeWord &&
		q.Regexp == other.Regexp && q.Fixed == other.Fixed && q.NoShortcuts == other.NoShortcuts
}

// maxText is the length in bytes of the longest text or pattern that a daemon accepts.
const maxText = 4096

// A Compiled is a query that a client can try on strings of its own, with no daemon. It matches bytes, as if
// [Query.Fixed] were set, which spares a client the tables of Unicode and HTML. A daemon matches all that it matches.
// It is safe for concurrent use.
type Compiled struct {
	Query
	pattern *regexp.Regexp // its first group is the match; nil for a text with no options
}

// Compile checks and compiles the query. Its error is an [*Error]. A daemon makes the same checks,
// and also refuses a pattern that is too large for the memory that the probes have.
func (q *Query) Compile() (*Compiled, error) {
	c := &Compiled{Query: *q}
	c.Text = q.Exact()
	switch {
	case (c.At.File != "") != (c.At.Line > 0):
		return nil, Errorf(CodeInvalidParams, "a place needs both a file and a line from 1 on")
	case c.Failing && c.At.File == "":
		return nil, Errorf(CodeInvalidParams, "to wait for an error or a panic needs a line, such as --at gives")
	case c.Text == "" && c.At.File != "":
		return c, nil
	case c.Text == "":
		return nil, Errorf(CodeInvalidParams, "the text to search for is empty")
	case len(c.Text) > maxText:
		return nil, Errorf(CodeInvalidParams,
			"the text is %d bytes long and the limit is %d; search for a part of it", len(c.Text), maxText)
	case !c.IgnoreCase && !c.WholeWord && !c.Regexp:
		return c, nil
	case !utf8.ValidString(c.Text):
		return nil, Errorf(CodeInvalidParams, "the text is not valid UTF-8, so it can only be searched for exactly")
	}
	err := c.compilePattern()
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, Errorf(CodeInvalidParams, "bad pattern: %s: `%s`", bad.Code, bad.Expr)
	}
	return c, err
}

// compilePattern turns the text and its options into one regular expression.
func (c *Compiled) compilePattern() error {
	flags := syntax.Perl
	if !c.Regexp {
		flags |= syntax.Literal
	}
	if c.IgnoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(c.Text, flags)
	if err != nil {
		return err
	}
	pattern := "(" + tree.String() + ")"
	if c.WholeWord {
		const notWord = `[^\pL\pM\pN_]`
		pattern = "(?:^|" + notWord + ")" + pattern + "(?:$|" + notWord + ")"
	}
	c.pattern, err = regexp.Compile(pattern)
	return err
}

// Match reports whether s holds a match. A query with no text matches no string.
func (c *Compiled) Match(s string) bool {
	_, _, found := c.Locate(s)
	return found && c.Text != ""
}

// Locate returns the bounds in bytes of the leftmost match in s.
func (c *Compiled) Locate(s string) (start, end int, ok bool) {
	if c.pattern == nil {
		if i := strings.Index(s, c.Text); i >= 0 {
			return i, i + len(c.Text), true
		}
	} else if bounds := c.pattern.FindStringSubmatchIndex(s); bounds != nil {
		return bounds[2], bounds[3], true
	}
	return 0, 0, false
}

// Package query compiles what a user searches for into the plain data that the
// agent runs.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// MaxText is the length in bytes of the longest text or pattern.
const MaxText = matcher.MaxLiteral

// wordRunes are what a whole word may not touch.
const wordRunes = `\pL\pM\pN_`

// A Query says what to search for. The options combine as those of grep do.
type Query struct {
	Text       string
	IgnoreCase bool // by Unicode simple case folding
	WholeWord  bool // no letter, mark, digit or underscore touches the match
	Regexp     bool // Text is a pattern in the syntax of package regexp

	// NoShortcuts has each text scanned in full at each read. That finds even what
	// is written into a long value in place, and can be very slow.
	NoShortcuts bool

	// File and Line, if set, are the only place where a match counts, which a debugger
	// has to see to. Text can then be empty, and the query matches no value.
	File string
	Line int
}

// A Compiled query is safe for concurrent use.
type Compiled struct {
	Query
	matcher   *matcher.Matcher
	shortcuts matcher.Shortcuts
	reach     int
	locator   *regexp.Regexp // its first group is the match; nil for a plain text
}

// Compile checks and compiles q.
func Compile(q Query) (*Compiled, error) {
	c := &Compiled{Query: q, matcher: new(matcher.Matcher)}
	switch {
	case (q.File != "") != (q.Line > 0):
		return nil, errors.New("a place needs both a file and a line from 1 on")
	case q.Text == "" && q.File != "":
		return c, nil
	case q.Text == "":
		return nil, errors.New("the text to search for is empty")
	case len(q.Text) > MaxText:
		return nil, fmt.Errorf("the text is %d bytes long and the limit is %d; search for a part of it", len(q.Text), MaxText)
	case !q.IgnoreCase && !q.WholeWord && !q.Regexp:
		c.matcher.LiteralLen = uint32(copy(c.matcher.Literal[:], q.Text))
		c.matcher.MinLen, c.reach = c.matcher.LiteralLen, len(q.Text)
		c.setShortcuts(literalWindow(q.Text), literalWindow(q.Text), rareInText(q.Text), len(q.Text))
		return c, nil
	case !utf8.ValidString(q.Text):
		return nil, errors.New("the text is not valid UTF-8, so it can only be searched for exactly")
	}
	if err := c.compilePattern(); err != nil {
		if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
			err = fmt.Errorf("%s: `%s`", syntaxErr.Code, syntaxErr.Expr)
		}
		return nil, fmt.Errorf("bad pattern: %w", err)
	}
	return c, nil
}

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
	if err := build(c.matcher, tree.Simplify(), c.WholeWord); err != nil {
		return err
	}
	c.reach = min(maxBytes(tree.Simplify()), MaxText)
	best, ending := patternWindows(tree.Simplify(), c.WholeWord)
	c.setShortcuts(best, ending, rareInPattern(tree.Simplify()), longest(tree.Simplify()))
	pattern := "(" + tree.String() + ")"
	if c.WholeWord {
		pattern = `(?:^|[^` + wordRunes + `])` + pattern + `(?:$|[^` + wordRunes + `])`
	}
	c.locator, err = regexp.Compile(pattern)
	return err
}

func (c *Compiled) setShortcuts(best, ending window, rare choice, longest int) {
	if c.NoShortcuts {
		return
	}
	c.shortcuts = matcher.Shortcuts{
		Enabled: true, MaxMatchLen: uint32(longest), InMatch: consumed(c.matcher),
		Prefilter: best.prefilter(), EndPrefilter: ending.prefilter(), LastPosition: uint16(1 << len(ending) >> 1),
	}
	if rare.odds() <= maxOdds {
		c.shortcuts.NumRare = uint8(copy(c.shortcuts.Rare[:], rare))
	}
}

// Shortcuts returns what spares most texts from the matcher. Callers must not change it.
func (c *Compiled) Shortcuts() *matcher.Shortcuts { return &c.shortcuts }

// Matcher returns the query in the agent's form. Callers must not change it.
func (c *Compiled) Matcher() *matcher.Matcher { return c.matcher }

// Reach returns how many bytes of a match can lie before the piece of a stream that
// completes it. For a pattern of no fixed length, it is a limit.
func (c *Compiled) Reach() int { return c.reach }

// Match reports whether s holds a match.
func (c *Compiled) Match(s string) bool { return c.Text != "" && c.matcher.Find(s) >= 0 }

// Locate returns the bounds of the leftmost match in s.
func (c *Compiled) Locate(s string) (start, end int, ok bool) {
	if c.locator == nil {
		if i := strings.Index(s, c.Text); i >= 0 {
			return i, i + len(c.Text), true
		}
	} else if bounds := c.locator.FindStringSubmatchIndex(s); bounds != nil {
		return bounds[2], bounds[3], true
	}
	return 0, 0, false
}

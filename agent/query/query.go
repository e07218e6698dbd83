// Package query compiles what a user searches for into the plain data with which package matcher searches.
// It runs in rtsearch itself, and is not linked into programs, so it can use the standard library.
//
// [Compile] parses a query with package regexp/syntax, and translates it into the matcher's
// automaton (automaton.go). It then works out the shortcuts that rule out most texts before the automaton
// runs: bounds on the length of a match (length.go), windows of bytes that each match contains (window.go),
// the best of those windows (prefilter.go), and rare bytes (rare.go). A text that is matched as it is shown
// has a form and shortcuts of its own (shown.go).
//
// It is part of rtsearch's implementation, and not for import by other modules.
package query

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// MaxText is the greatest length of [Query.Text], in bytes.
const MaxText = matcher.MaxLiteral

// wordRunes is the inside of a character class. It has the runes that must not stand next to a whole word.
const wordRunes = `\pL\pM\pN_`

// A Query says what to search for. The options combine as grep's -i, -w and -E do.
type Query struct {
	Text       string
	IgnoreCase bool // by Unicode simple case folding
	WholeWord  bool // no letter, mark, digit or underscore may stand next to the match
	Regexp     bool // Text is a pattern in the syntax of package regexp
	// AsShown makes Text match wherever a person would read it, as [shown.Pattern] defines. It has no effect with Regexp.
	AsShown bool

	// NoShortcuts makes the agent scan each text in full each time that the program reads it. That finds
	// even a text that is written into a long value in a way that no probe reports, and can be very slow.
	NoShortcuts bool

	// TraceFile, if set, is the path of the file in which a program under a debugger counts the matches.
	TraceFile string

	// File and Line, if they are set, name the only line on which a match counts. This package ignores them
	// when it matches, so the debugger has to enforce them. With them, Text may be empty, and then matches nothing.
	File string
	Line int
	// Failing says that the line matches only when it yields an error or panics. That too is left to the debugger.
	Failing bool
}

// A Compiled is a query that has been checked and compiled. It is safe for concurrent use.
type Compiled struct {
	Query
	matcher   *matcher.Matcher
	shortcuts matcher.Shortcuts
	reach     int
	// locator finds where a match starts, which the matcher cannot tell. Its first group
	// is the match. It is nil if the query is a plain text with no options.
	locator *regexp.Regexp
	// pattern takes the place of locator if the text is matched as it is shown.
	pattern *shown.Pattern
}

// Compile checks and compiles q. Its errors are written for the user.
func Compile(q Query) (*Compiled, error) {
	c := &Compiled{Query: q, matcher: new(matcher.Matcher)}
	if q.AsShown && !q.Regexp && len(q.Text) <= MaxText {
		c.pattern = shown.NewPattern(q.Text, q.IgnoreCase, q.WholeWord)
	}
	switch {
	case (q.File != "") != (q.Line > 0):
		return nil, errors.New("a place needs both a file and a line from 1 on")
	case q.Failing && q.File == "":
		return nil, errors.New("to wait for an error or a panic needs a line, such as --at gives")
	case q.Text == "" && q.File != "":
		return c, nil
	case q.Text == "":
		return nil, errors.New("the text to search for is empty")
	case len(q.Text) > MaxText:
		return nil, fmt.Errorf("the text is %d bytes long and the limit is %d; search for a part of it", len(q.Text), MaxText)
	case c.pattern != nil:
		return c, c.compileShown(c.pattern)
	case !q.IgnoreCase && !q.WholeWord && !q.Regexp:
		c.compileLiteral()
		return c, nil
	case !utf8.ValidString(q.Text):
		return nil, errors.New("the text is not valid UTF-8, so it can only be searched for exactly")
	}
	if err := c.compilePattern(); err != nil {
		if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
			err = fmt.Errorf("%s: `%s`", syntaxErr.Code, syntaxErr.Expr) // without "error parsing regexp"
		}
		return nil, fmt.Errorf("bad pattern: %w", err)
	}
	return c, nil
}

// compileLiteral compiles a query that is a plain text with no options. Such a query needs no automaton.
func (c *Compiled) compileLiteral() {
	copy(c.matcher.Literal[:], c.Text)
	c.matcher.LiteralLen = uint32(len(c.Text))
	c.matcher.MinLen = uint32(len(c.Text))
	c.reach = len(c.Text)
	w := literalWindow(c.Text)
	c.setShortcuts(w, w, rareInText(c.Text), len(c.Text))
}

// compilePattern compiles a query that needs an automaton.
func (c *Compiled) compilePattern() error {
	flags := syntax.Perl
	if !c.Regexp {
		flags |= syntax.Literal
	}
	if c.IgnoreCase {
		flags |= syntax.FoldCase
	}
	parsed, err := syntax.Parse(c.Text, flags)
	if err != nil {
		return err
	}
	// Simplify writes out counted repetitions, such as x{2,3}. The functions in the other files rely on that.
	re := parsed.Simplify()
	if err := buildMatcher(c.matcher, re, c.WholeWord); err != nil {
		return err
	}
	c.reach = min(reachBytes(re), MaxText)
	best, atEnd := chooseWindows(re, c.WholeWord)
	c.setShortcuts(best, atEnd, rareInPattern(re), maxMatchLen(re))

	pattern := "(" + parsed.String() + ")"
	if c.WholeWord {
		pattern = `(?:^|[^` + wordRunes + `])` + pattern + `(?:$|[^` + wordRunes + `])`
	}
	c.locator, err = regexp.Compile(pattern)
	return err
}

// setShortcuts fills in c.shortcuts, unless the query forbids shortcuts. c.matcher must be complete.
func (c *Compiled) setShortcuts(best, atEnd window, rare rareBytes, maxLen int) {
	if c.NoShortcuts {
		return
	}
	c.shortcuts = matcher.Shortcuts{
		Enabled:      true,
		MaxMatchLen:  uint32(maxLen),
		InMatch:      consumableBytes(c.matcher),
		Prefilter:    best.prefilter(),
		EndPrefilter: atEnd.prefilter(),
		LastPosition: uint16(1 << len(atEnd) >> 1), // zero for an empty window
	}
	if rare.cost() <= maxRareCost {
		copy(c.shortcuts.Rare[:], rare)
		c.shortcuts.NumRare = uint8(len(rare))
	}
}

// Matcher returns the query in the form that the agent runs. Callers must not change the result.
func (c *Compiled) Matcher() *matcher.Matcher { return c.matcher }

// Shortcuts returns the facts with which the agent rules out most
// texts before it runs the matcher. Callers must not change the result.
func (c *Compiled) Shortcuts() *matcher.Shortcuts { return &c.shortcuts }

// Reach returns how many bytes of a match can lie before the piece of a stream that completes the match.
// If the length of a match has no bound, a match that reaches further back than that may be missed.
func (c *Compiled) Reach() int { return c.reach }

// Match reports whether s holds a match.
func (c *Compiled) Match(s string) bool {
	return c.Text != "" && c.matcher.Find(s) >= 0
}

// Locate returns the offsets at which the leftmost match in s starts and ends, if s holds a match.
func (c *Compiled) Locate(s string) (start, end int, ok bool) {
	if c.pattern != nil {
		return c.pattern.Locate(s)
	}
	if c.locator == nil {
		if i := strings.Index(s, c.Text); i >= 0 {
			return i, i + len(c.Text), true
		}
	} else if bounds := c.locator.FindStringSubmatchIndex(s); bounds != nil {
		return bounds[2], bounds[3], true
	}
	return 0, 0, false
}

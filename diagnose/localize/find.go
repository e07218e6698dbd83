package localize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/cmdline"
)

// findCommand returns the rtsearch command that pauses on a row, in its witness.
func (s *spectrum) findCommand(w *row) *cmdline.Line {
	dir, _ := filepath.Abs(s.Options.Dir) // without it, the path stays absolute
	line := cmdline.NewSpaced("find").Add("--test").Flag("--scope", s.Options.Scope...)
	line.FlagIfSet("--tags", s.Options.Tags).FlagIfSet("--ldflags", s.Options.LDFlags)
	line.Switch("--race", s.Options.Race).At(dir, w.file, w.line)
	elders := s.elders(w)
	var q query.Query
	if w.shape != nil {
		q = distinguish(w.command.Text, w.shape.Fixed, s.rivals(w, append(elders, w.witness.did)))
	}
	binary := w.witness.from.Binary
	testArgs := slices.Concat(binary.Args, s.Args, []string{"-test.run", w.witness.did.Pattern(elders...)})
	return line.Switch("-E", q.Regexp).Text(q.Text).Add(binary.Pattern).ProgramArgs(testArgs...)
}

// maxElders is the most subtests that are taken for the steps of one story. More are the cases of a table.
const maxElders = 8

// elders returns the subtests to run before the witness of a row. None of them would pause there itself.
func (s *spectrum) elders(w *row) []*suite.Test {
	all := w.witness.did.EarlierSubtests(maxElders)
	return slices.DeleteFunc(all, func(t *suite.Test) bool {
		if w.shape == nil {
			return t.Reaches(w.statement)
		}
		return slices.ContainsFunc(t.ExternalCalls(), func(c *suite.ExternalCall) bool { return w.sharesLine(c) && s.shape(w.witness, c).Key == w.shape.Key })
	})
}

func (w *row) sharesLine(c *suite.ExternalCall) bool {
	return c.Site != nil && c.Site.File == w.file && c.Site.Line == w.line
}

// rivals returns the other commands that some tests send from the line of a row.
func (s *spectrum) rivals(w *row, tests []*suite.Test) (texts []string) {
	const most = 200
	for _, t := range tests {
		for _, c := range t.ExternalCalls() {
			if len(texts) < most && w.sharesLine(c) && s.shape(w.witness, c).Key != w.shape.Key {
				texts = append(texts, c.Text)
			}
		}
	}
	return texts
}

// The lengths of a text that is worth showing for a command, in bytes.
const shortestText, longestText = 12, 100

// distinguish returns a query that finds a command, given its fixed parts, and none of its rivals.
// The query is printable, and on one line.
func distinguish(command string, fixed, rivals []string) query.Query {
	var candidates []string
	for _, part := range fixed {
		for line := range strings.FieldsFuncSeq(part, func(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError }) {
			candidates = append(candidates, windows(strings.TrimSpace(line))...)
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(min(len(b), longestText/2), min(len(a), longestText/2)) })
	for _, text := range candidates {
		if (len(text) >= shortestText || text == fixed[0] && len(fixed) == 1) && !slices.ContainsFunc(rivals, func(rival string) bool { return strings.Contains(rival, text) }) {
			return query.Query{Text: text}
		}
	}
	var parts []string
	for _, part := range fixed {
		parts = append(parts, quoteMeta(part))
	}
	// What may stand between the parts, from the most to the least that another run can change.
	for _, pattern := range []string{strings.Join(parts, ".*"), strings.Join(parts, `(?:[^\s'/]|'[^']*')*`), quoteMeta(command)} {
		q, err := query.Compile(query.Query{Text: "(?s)^" + pattern + "$", Regexp: true})
		if err == nil && q.Match(command) && !slices.ContainsFunc(rivals, q.Match) {
			return q.Query
		}
	}
	return query.Query{Text: append(candidates, "")[0]} // it is too long for a pattern
}

// windows cuts a long line into texts that overlap, at spaces where it can.
func windows(line string) (texts []string) {
	cut := func(at int) int {
		if space := strings.LastIndexByte(line[:at], ' '); space > at/2 {
			return space
		}
		for !utf8.RuneStart(line[at]) {
			at--
		}
		return at
	}
	for len(line) > longestText {
		texts = append(texts, line[:cut(longestText)])
		line = strings.TrimSpace(line[cut(longestText/2):])
	}
	return append(texts, line)
}

// quoteMeta returns a printable pattern for a text.
func quoteMeta(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		switch {
		case r == utf8.RuneError:
			pattern.WriteByte('.')
		case strconv.IsPrint(r):
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		case r < utf8.RuneSelf && unicode.IsSpace(r):
			pattern.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			fmt.Fprintf(&pattern, `\x{%x}`, r)
		}
	}
	return pattern.String()
}

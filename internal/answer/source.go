package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A source is the line that a claim leads to.
type source struct {
	Place
	kind   Kind
	reason string
	name   string // see [Answer.Source]
	share  share
	// isWording says that the line has chosen a phrase, and not just a name or a number.
	isWording bool
	// isGuess says that the line is only the nearest one in scope to a text of which no source is known.
	isGuess bool
	// isThin says that the only evidence is one word, or a value from some time before.
	isThin bool

	entry   *entry // may be nil
	stack   []match.Frame
	outside bool
	pause   *pause
	// statement is the same for the constants of one statement, whose words count together. It may be nil.
	statement *entry
	// scene is set if the line is in a service that has sent the words. The entries are then that service's.
	scene *scene
}

// A share says what a line has done towards some words of the text.
type share int

const (
	noShare      share = iota
	guessShare         // it is only the nearest line in scope
	valueShare         // it has filled in a value
	libraryShare       // it is the call during which a library has formatted its own words
	nameShare          // it is a constant or a line of data that has one word
	wordingShare       // it has chosen a phrase
	errorShare         // it is the birth of the error
	onStackShare       // it is a call that is showing its own constant, such as a log line's message
)

// factor returns how much each word counts for the line.
func (s share) factor() float64 {
	return [...]float64{
		noShare: 0, guessShare: 0.2, valueShare: 0.35, libraryShare: 0.6, nameShare: 0.6, wordingShare: 1, errorShare: 1.3, onStackShare: 1.5,
	}[s]
}

// sourceOf returns the source of a claim's words, of which the folded byte at a position is the first that counts.
func (s *scene) sourceOf(c *claim, position int) source {
	src := s.lineOf(c, position)
	src.isThin = c.role != errorRole && !s.isCloselyTied(c) && (c.role == holderRole || !c.text.IsPhrase(c.at, c.end()))
	return src
}

func (s *scene) lineOf(c *claim, position int) source {
	offset := c.text.Offset(c.at + position - c.from)
	switch {
	case c.role == errorRole:
		return s.birthSource(c.entry)
	case c.constant != nil:
		return s.constantSource(c, position, offset)
	case c.passage.file != nil:
		return s.fileSource(c, offset)
	case isTemplateOutput(c.entry):
		if c.passage.isStream() {
			offset += s.rawStart - c.passage.offsets[c.passage.entryAt(s.rawStart+offset)]
		}
		return s.nodeSource(c.entry, offset)
	case c.entry.Kind == record.Value:
		return s.valueSource(c.entry)
	case c.entry.Kind == record.Process:
		return s.argumentSource(c, offset)
	}
	src := s.callerSource(c.entry)
	if c.role == sourceRole && c.entry.Kind == record.Formatted {
		src.share, src.isGuess = libraryShare, false
	} else if s.isSprintInScope(c.entry) {
		src.kind, src.share, src.isGuess, src.reason = Made, valueShare, false, "computes the text"
	}
	return src
}

// isSprintInScope reports whether an entry is of a call from the scope of fmt.Sprint or one of its kind.
func (ix *index) isSprintInScope(e *entry) bool {
	stack := ix.Stack(e) // it starts with the hooked function, which Sprint has called
	return len(stack) > 2 && strings.HasPrefix(stack[1].Function, "fmt.Sprint") && ix.isInScope(e, stack[2])
}

// at returns a source at the first frame of the entry's [index.callerStack], with no kind yet.
func (s *scene) at(e *entry) source {
	src := source{entry: e, pause: s.pauseAtCall(e)}
	src.stack, src.outside = s.callerStack(e)
	if len(src.stack) > 0 {
		src.Place = s.placeInGo(s.Program(e).Table, src.stack[0].File, src.stack[0].Line)
	}
	return src
}

// atSite is like at, for an entry of a probe. A stack shows the end of a long expression, and the site its start.
func (s *scene) atSite(e *entry, where *site.Site) source {
	if where == nil {
		return s.at(e)
	}
	src := source{
		Place: s.placeInGo(s.Program(e).Table, where.File, where.Line),
		entry: e,
		stack: startingAt(s.Stack(e), where.Line),
		pause: s.pauseAtSite(e, where),
	}
	src.quote(where)
	return src
}

// quote takes the excerpt from the site table if the file has changed, and the source is at that site.
func (src *source) quote(where *site.Site) {
	if src.Edited && src.File == where.File && src.Line == where.Line {
		src.Excerpt = firstLine(where.Expr)
	}
}

// startingAt returns a copy of a stack whose first frame is at another line.
func startingAt(stack []match.Frame, line int) []match.Frame {
	stack = slices.Clone(stack)
	if len(stack) > 0 {
		stack[0].Line = line
	}
	return stack
}

// callerSource returns the call during which a hook has seen a text.
func (s *scene) callerSource(e *entry) source {
	src := s.at(e)
	src.kind, src.share = Input, valueShare
	switch e.Kind {
	case record.Environment:
		src.name = "environment variable " + e.Name
	case record.Row:
		src.name = "a row of the database"
	case record.Request:
		src.name = "a request"
	case record.ReceivedHeader:
		key, _, _ := strings.Cut(e.Text, ":")
		src.name = "header " + key
	case record.Received:
		src.name = describeStream(e.Name)
	case record.Call:
		src.kind = Call
		src.reason = map[rt.Backend]string{
			rt.Database: "sends this SQL, or its arguments", rt.Web: "sends this request", rt.FileSystem: "opens this path",
		}[rt.Backend(e.ID)]
		return src
	default:
		src.kind, src.share, src.isGuess = Written, guessShare, true
		src.reason = "is the call during which a library makes the text"
		if src.outside {
			src.reason = "is the nearest line of a dependency; no line in scope was on the stack"
		}
		return src
	}
	src.reason = "takes the text from " + src.name
	if src.outside { // the inside of a server is nothing to open
		src.Place = Place{}
	}
	return src
}

// describeStream returns a phrase for the name of a stream.
func describeStream(name string) string {
	switch {
	case name == record.Stdout:
		return "standard output"
	case name == record.Stderr:
		return "standard error"
	case namesTerminal(name):
		return "the terminal"
	}
	return strings.Trim(name, "<>")
}

func (s *scene) valueSource(e *entry) source {
	src := s.atSite(e, s.Program(e).Table.Site(site.ID(e.ID)))
	src.kind, src.share, src.reason = Made, valueShare, "computes the text, or gets it from a library"
	return src
}

func (s *scene) birthSource(birth *entry) source {
	src := s.atSite(birth, s.errorSite(birth))
	src.share = errorShare
	if !src.outside {
		src.pause = s.pauseAtBirth(birth, src.Place)
	}
	switch where := s.errorSite(birth); {
	case where == nil:
		src.kind, src.reason = Panic, "panics"
	case isCall(where):
		src.kind, src.reason = Error, "is the call that first returns the error"
	default:
		src.kind, src.reason = Error, "makes or chooses the error"
	}
	return src
}

// argumentSource names an argument of the program. An argument has no line.
func (s *scene) argumentSource(c *claim, offset int) source {
	src := source{kind: Input, share: valueShare, entry: c.entry}
	src.name = fmt.Sprint("argument ", strings.Count(c.passage.raw[:offset], "\x00"))
	if src.name == "argument 0" {
		src.name = "the program's name"
	}
	src.reason = "takes the text from " + src.name
	return src
}

func (s *scene) constantSource(c *claim, position, offset int) source {
	k := c.constant
	src := source{kind: Made, reason: "holds the words of the text", share: nameShare, entry: c.entry}
	src.isWording = c.text.IsPhrase(c.at, c.end())
	if c.format != nil {
		src.reason, src.isWording, offset = "holds the format of the text", true, 0
		for _, literal := range s.formatLiterals(c) {
			if literal.from <= position {
				offset = literal.offset
			}
		}
	}
	switch {
	case c.onStack:
		src.share = onStackShare
	case src.isWording:
		src.share = wordingShare
	}
	src.Place = s.placeOfConstant(k, offset)
	src.quote(k.Site)
	evaluation := c.entry
	if c.format != nil {
		evaluation = latestBefore(k.evaluations, c.entry)
	}
	src.pause = s.pauseAtConstant(c, evaluation, offset, src.Place)
	if evaluation != nil {
		src.statement = k.evaluations[0]
		src.stack = startingAt(s.Stack(evaluation), k.Line)
	}
	return src
}

// searchable returns a few words of a raw text from an offset on, as a text that find can be given.
func searchable(raw string, offset int) string {
	const maxLen = 48
	text := strings.TrimLeft(raw[offset:], "- ")
	if end := strings.IndexFunc(text, func(r rune) bool { return r < ' ' || strings.ContainsRune(`%{<&"\`, r) }); end >= 0 {
		text = text[:end]
	}
	if len(text) > maxLen {
		end := max(strings.LastIndexByte(text[:maxLen], ' '), maxLen/2)
		text = strings.ToValidUTF8(text[:end], "")
	}
	return strings.TrimSpace(text)
}

func (s *scene) fileSource(c *claim, offset int) source {
	f := c.passage.file
	var src source
	if f.read != nil {
		src = s.at(f.read)
	}
	src.share = nameShare
	if src.isWording = c.text.IsPhrase(c.at, c.end()); src.isWording {
		src.share = wordingShare
	}
	place, ok := placeInFile(c.passage, offset)
	if !ok {
		src.kind, src.name = Input, f.name+f.path
		src.reason, src.share, src.isWording = "reads the text from "+src.name, valueShare, false
		if src.outside {
			src.Place = Place{}
		}
		return src
	}
	src.Place, src.outside = place, false
	src.kind, src.reason = Data, "holds the words of the text, in a file that the program reads"
	if f.read == nil {
		src.reason = "holds the words of the text, in a file that the program embeds"
	}
	if s.isTemplate(c.passage) {
		src.kind, src.reason = Template, "holds the words of the text, in a template"
	}
	if f.read != nil {
		src.pause = cmp.Or(s.pauseInFile(place, f.read, c.passage.raw, offset), src.pause)
	}
	// The variables are of more use where the words are used than where the whole file is read.
	from, to := max(c.from, s.from), min(c.to, s.to)
	if use := s.pauseAtUse(c); use != nil && (src.pause == nil || use.Text != "" && use.evidence != s.stop) {
		src.pause = use
	}
	src.Excerpt = s.excerptOfData(c.passage.raw, offset, c.text.Offset(c.at+from-c.from), c.text.End(c.at+to-c.from))
	return src
}

// nodeSource returns the line of a template that has written the byte at an offset of an entry's text.
func (s *scene) nodeSource(output *entry, offset int) source {
	src := s.at(output)
	place, ok := s.placeInTemplate(output, offset)
	if !ok {
		src.kind, src.share, src.reason = Written, libraryShare, "executes a template that is a library's, or is put together at run time"
		return src
	}
	src.Place, src.outside, src.kind = place, false, Template
	src.pause = cmp.Or(s.pauseInFile(place, output, output.Text, offset), src.pause)
	if output.Kind == record.TemplateAction {
		src.share, src.reason = valueShare, "is the action of a template that prints the text"
		return src
	}
	src.share, src.isWording, src.reason = wordingShare, true, "holds the words of the text, in a template"
	return src
}

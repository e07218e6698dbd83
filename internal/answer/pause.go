package answer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// This file chooses the search that pauses at a line. The search must hit when the program does the same again, and
// should not hit when the line runs for another text. So it has some words of the text if the record
// shows that a probe or a hook on that line sees them, and otherwise it has only the line.

// A pause is a [Pause] whose trigger has not been looked up yet.
type pause struct {
	Pause
	evidence *entry // an entry that the line has made; nil if the line has not run
}

// pauseAtLine returns a search that stops each time that a line is reached.
func pauseAtLine(file string, line int, evidence *entry) *pause {
	return &pause{Pause: Pause{File: file, Line: line}, evidence: evidence}
}

// finishPause returns the value of [Answer.Pause].
func (s *scene) finishPause(p *pause) *Pause {
	if p == nil || p.File == "" {
		return nil
	}
	finished := p.Pause
	finished.Checksum = s.checksumOf(p.File)
	if finished.Trigger == "" {
		finished.Trigger = s.triggerOf(p.evidence)
	}
	if s.service != nil {
		finished.Run = s.service.otherRun()
	}
	return &finished
}

// pauseAtSite returns the search for the entry of a value, at the site that has made the entry.
func (s *scene) pauseAtSite(e *entry, where *site.Site) *pause {
	p := pauseAtLine(where.File, where.Line, e)
	p.Text = s.wordsIn(e.Text)
	return p
}

// pauseAtCall returns the search for the entry of a hook, at the call that has led to the hook. It may return nil.
func (s *scene) pauseAtCall(e *entry) *pause {
	stack, outside := s.callerStack(e)
	if len(stack) == 0 {
		return nil
	}
	p := pauseAtLine(stack[0].File, stack[0].Line, e)
	library := s.Stack(e)[:len(s.Stack(e))-len(stack)]
	// A search credits a text to the innermost frame in scope, and only to the first call that hands the text over.
	hidesText := func(f match.Frame) bool {
		return s.isInScope(e, f) || strings.EqualFold(rt.BaseName(f.Function), "flush") || strings.HasPrefix(f.Function, "bufio.")
	}
	isSearched := slices.Contains([]record.Kind{
		record.Written, record.Formatted, record.Call, record.Environment, record.TemplateText, record.TemplateAction,
	}, e.Kind)
	if outside || !isSearched || slices.ContainsFunc(library, hidesText) {
		return p
	}
	if line, ok := s.startOfCall(e, stack[0]); ok {
		p.Text = s.wordsIn(e.Text)
		if p.Text != "" {
			p.Line = line
		}
	}
	return p
}

// startOfCall returns the line on which the call of a frame starts, which is the line of its matches.
// It reports false if the frame's line has no call, or calls that start on different lines.
func (s *scene) startOfCall(e *entry, frame match.Frame) (line int, ok bool) {
	table := s.Program(e).Table
	for _, compiled := range table.Compiled(site.Position{File: frame.File, Line: frame.Line}) {
		for _, call := range table.Calls(compiled.File, compiled.Line) {
			if line != 0 && call.Line != line {
				return 0, false
			}
			line = call.Line
		}
	}
	return line, line != 0
}

// pauseInFile returns the search for the line of a template that has made an entry, or of a file that an entry has read.
// The line is that of an offset in a text. The result is nil if the line has no words to search for.
func (s *scene) pauseInFile(at Place, e *entry, text string, offset int) *pause {
	start, end := sourcetext.LineAround(text, min(offset, len(text)))
	p := pauseAtLine(at.File, at.Line, e)
	p.Text = s.wordsIn(text[start:end])
	if p.Text == "" && !isTemplateOutput(e) {
		// Digits stay the same in a file, and a search with no text would pause before anything has been read.
		p.Text = s.longestWordIn(text[start:end])
	}
	if p.Text == "" {
		return nil
	}
	return p
}

// pauseAtBirth returns the search that stops when the line of an error's birth, or of a panic, fails again.
func (s *scene) pauseAtBirth(birth *entry, at Place) *pause {
	p := pauseAtLine(at.File, at.Line, birth)
	p.Failing = true
	// A stop shows only the outer fields of an error, and only the start of each.
	const maxFields, maxFieldLen = 3, 256
	fields := strings.Split(birth.Text, "\x00")
	fields = fields[:min(len(fields), maxFields)]
	for i, field := range fields {
		fields[i] = field[:min(len(field), maxFieldLen)]
	}
	// Words are of use only if the line has also had errors without them, as a helper that makes errors has.
	words := s.wordsIn(strings.Join(fields, "\x00"))
	if birth.Kind == record.Error && slices.ContainsFunc(s.byKind[record.Error], func(other *entry) bool {
		return other.ID == birth.ID && !strings.Contains(other.Text, words)
	}) {
		p.Text = words
	}
	return p
}

// pauseAtConstant returns the search for a constant that was evaluated at an entry, which may be nil, and whose words
// are written at a place. A declaration has no variables to look at, and may not run at all. So the search is then for a use.
func (s *scene) pauseAtConstant(c *claim, evaluation *entry, offset int, written Place) *pause {
	k := c.constant
	// The constant may be the read of a local variable, whose literal has run too.
	for _, literal := range s.constantsByValue[k.value].constants {
		if literal.File == written.File && literal.Line == written.Line && k.Line != written.Line && evaluation != nil {
			if earlier := latestBefore(literal.evaluations, evaluation); earlier != nil {
				k, evaluation = literal, earlier
			}
		}
	}
	var own *pause
	if k.tags == nil && k.Unprobed == "" {
		own = pauseAtLine(k.File, k.Line, evaluation)
		own.Text = searchable(k.value, offset)
		if evaluation == nil || !isInitialiser(s.Stack(evaluation)) {
			return own
		}
	}
	use := s.pauseAtUse(c)
	if own != nil && (use == nil || !s.namesValue(use)) {
		return own // a library has used the words, so their own line says more than the call of that library does
	}
	if use == nil && k.tags == nil {
		return pauseAtLine(k.File, k.Line, evaluation)
	}
	return use
}

// pauseAtUse returns the search for a line that has used the words of a claim on their way out, or nil.
func (s *scene) pauseAtUse(c *claim) *pause {
	from, to := max(c.from, s.from), min(c.to, s.to)
	for _, holder := range s.holders {
		if holder.from > from || to > holder.to || isInitialiser(s.Stack(holder.entry)) {
			continue
		}
		if p := s.lineOf(holder, from).pause; p != nil && holder.entry.Kind == record.Value {
			return p
		}
	}
	if s.moment == nil {
		return nil
	}
	return s.pauseAtCall(s.moment)
}

// namesValue reports whether the line of a search is in scope, and has an expression that yields a text.
// At a stop, the stop's own line does not count, since the program is there already.
func (s *scene) namesValue(p *pause) bool {
	if p.evidence == s.stop {
		return false
	}
	for _, at := range s.Program(p.evidence).Table.All() {
		if at.Line <= p.Line && p.Line <= at.EndLine && at.File == p.File && !at.Constant {
			return true
		}
	}
	return false
}

// targetWords returns the words of the target, with its secrets hidden.
func (s *scene) targetWords() []string {
	return strings.FieldsFunc(s.masked().display(s.from, s.to), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`"\<>&`, r)
	})
}

// longestWordIn returns the longest of the target's words that a text has too, even if it has digits.
func (s *scene) longestWordIn(text string) (longest string) {
	for _, word := range s.targetWords() {
		word = strings.Trim(word, "-:,.")
		if len(word) > len(longest) && strings.Contains(text, word) {
			longest = word
		}
	}
	return longest
}

// wordsIn returns the longest run of the target's words that a text has too, or "" if that is too short to tell
// texts apart. It leaves out the words with digits, which may be different next time, and the words that are secret.
func (s *scene) wordsIn(text string) (longest string) {
	const minLen, maxLen, maxWords = 3, 48, 64
	words := s.targetWords()
	words = words[:min(len(words), maxWords)]
	for i := range words {
		for j := i; j < len(words) && !strings.ContainsFunc(words[j], unicode.IsDigit); j++ {
			run := strings.Trim(strings.Join(words[i:j+1], " "), "-:,. ")
			if len(run) > maxLen || !strings.Contains(text, run) {
				break
			}
			if len(run) >= minLen && len(run) > len(longest) {
				longest = run
			}
		}
	}
	return longest
}

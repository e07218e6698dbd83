package answer

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A claim says that a part of a scene's text has come from a passage.
type claim struct {
	overlap
	role role
	// strength orders the claims of one role. For a source, it is the square of the claim's length times
	// its trust. So a longer claim mostly wins, and trust decides among claims to the same words.
	strength float64

	entry    *entry    // the entry that is the evidence; nil for a constant or a file that the record does not show in use
	constant *constant // set if the words are those of a constant
	format   *passage  // set if the claim is only to the literal parts of a format, whose output the passage is
	onStack  bool      // the constant is in a call that has led to the text
	keyed    bool      // the words are in a file, under a key that the program has just used

	lostTo *claim // for a runner-up
}

// isOwnNode reports whether c is of the node of a template that is known to have written these very bytes.
func (c *claim) isOwnNode() bool { return c.passage.isStream() }

// A role says what a claim's passage is to the text.
type role int

const (
	sourceRole role = iota // the words were chosen there, or have entered the program there
	errorRole              // it is the text of an error
	holderRole             // it is a value that holds the words, wherever they have come from
)

// The trust in a claim, by its evidence. If the evidence is an evaluation or an input, its [scene.recency] adds to that.
const (
	onStackTrust    = 3   // a constant in a call that has led to the text
	templateTrust   = 2   // a template's node that has run
	fileTrust       = 1.6 // a file that was read
	fileWordTrust   = 1.1 // one word of such a file, which has many
	evaluatedTrust  = 1.1 // a constant that was evaluated
	inputTrust      = 0.9 // an argument, a variable, a row or a request
	unobservedTrust = 0.8 // a constant or an embedded file whose use the record cannot show
	libraryTrust    = 0.5 // a format that is not in scope
	outputTrust     = 0.3 // a file that the program has also written to
)

// collectClaims returns the claims of everything that the program had at the scene's moment.
func (s *scene) collectClaims() []*claim {
	collect := func(passages []*passage, claimsOf func(overlap, []*claim) []*claim) []*claim {
		return inParallel(passages, func(p *passage, claims []*claim) []*claim {
			if len(p.entries) > 0 && p.entries[0].Sequence > s.moment.Sequence {
				return claims
			}
			for _, t := range p.texts(min(s.text.View, shown.Escaped), s.text.View) {
				s.eachOverlap(p, t, func(o overlap) { claims = claimsOf(o, claims) })
			}
			return claims
		})
	}
	claims := collect(s.values, s.appendValueClaims)
	s.addCallersOfHolders(claims)
	claims = s.resolveFormats(claims)
	files := collect(s.files, s.appendFileClaim)
	s.weighByKey(files)
	constants := collect(s.constants, s.appendConstantClaims)
	s.favourWholeLines(constants)
	return slices.Concat(s.templateClaims(), claims, constants, files)
}

// favourWholeLines strengthens the claim of a constant by the other words of the target that the constants of
// its line have. Many lines may have one word of a flag's help, but one line has them all.
func (s *scene) favourWholeLines(claims []*claim) {
	lines := make(map[site.Position][]*claim)
	for _, c := range claims {
		line := site.Position{File: c.constant.File, Line: c.constant.Line}
		lines[line] = append(lines[line], c)
	}
	total := s.weight(s.from, s.to)
	for _, onLine := range lines {
		slices.SortStableFunc(onLine, func(a, b *claim) int { return cmp.Compare(a.from, b.from) })
		covered, end := 0.0, 0
		for _, c := range onLine {
			covered += s.weight(max(c.from, end), c.to)
			end = max(end, c.to)
		}
		for _, c := range onLine {
			c.strength *= 1 + (covered-s.weight(c.from, c.to))/total
		}
	}
}

// addCallersOfHolders adds the stacks of the latest values that hold much of the target. A text
// that waits in a buffer or a channel is written with a stack that has nothing to do with it.
func (s *scene) addCallersOfHolders(claims []*claim) {
	const maxHolders = 4
	var holders []*entry
	for _, c := range claims {
		if c.role != sourceRole && c.entry.Kind != record.Error && 2*(min(c.to, s.to)-max(c.from, s.from)) >= s.to-s.from {
			holders = append(holders, c.entry)
		}
	}
	slices.SortFunc(holders, func(a, b *entry) int { return cmp.Compare(b.Sequence, a.Sequence) })
	for _, e := range holders[:min(len(holders), maxHolders)] {
		s.addCallers(e)
	}
}

// recency returns a number from 0 to 1, which is the greater the more directly an entry has come before the moment.
func (s *scene) recency(e *entry) float64 {
	r := 1 / (1 + math.Log2(1+float64(s.moment.Sequence-e.Sequence))/8)
	if !e.SameGoroutine(s.moment) {
		return r / 3
	}
	return r
}

// appendValueClaims appends the claims that follow from an overlap with a value.
func (s *scene) appendValueClaims(o overlap, claims []*claim) []*claim {
	kind := o.passage.entries[0].Kind
	// A value that is cut or broken up on its way out still holds a long part of the text.
	const longPart = 20
	isWhole := s.isWhole(&o)
	holds := isWhole || o.len() >= longPart
	switch kind {
	case record.Value, record.Formatted, record.Buffered, record.TemplateAction, record.SentHeader, record.ErrorText:
		if !holds {
			return claims
		}
	}
	if !s.trimToWords(&o) {
		return claims
	}
	c := claim{overlap: o, entry: latestBefore(o.passage.entries, s.moment)}
	recency := s.recency(c.entry)
	// Of holders and of errors, the shortest is the nearest to where the words were made. One that is not all there comes last.
	shortness := -float64(len(o.text.Folded))
	if !isWhole {
		shortness -= record.MaxText
	}

	switch {
	case kind == record.TemplateText:
		c.strength = s.strength(&o, templateTrust+recency)
	case isInputKind(kind):
		c.strength = s.strength(&o, inputTrust+recency/2)
	case kind == record.ErrorText:
		c.role, c.strength = errorRole, shortness+recency/2
	case kind == record.Error || kind == record.Panic:
		// One word may be an error's field and also be shown for another reason. A phrase is the error's message.
		// But an error also has the strings of those that it wraps, so this is weaker evidence than an error's text.
		if o.edges() == delimiter && o.text.IsPhrase(o.at, o.end()) {
			c.role, c.strength = errorRole, -record.MaxText/2-float64(len(o.text.Folded))+recency/2
		}
	case (holds || o.edges() == delimiter) && s.isEvidence(&o, recency):
		c.entry = s.earliestCopy(c.entry, o.passage)
		c.role, c.strength = holderRole, shortness+holderOrder[kind]
		if recency < 0.3 { // it belongs to another request, or to long ago
			c.strength -= 0.5
		}
	}
	if c.strength == 0 {
		return claims
	}
	return append(claims, &c)
}

// holderOrder orders the holders of one text. A site says more than the call of a library. The
// numbers are below 1, and so matter less than the length, and they are not 0, which stands for no claim.
var holderOrder = [record.NumKinds]float64{
	record.Call: 0.45, record.Value: 0.4, record.Formatted: 0.3,
	record.TemplateAction: 0.2, record.SentHeader: 0.1, record.Buffered: 0.1,
}

// isInputKind reports whether entries of a kind have texts from outside the program, other than from files.
func isInputKind(kind record.Kind) bool {
	return slices.Contains([]record.Kind{
		record.Environment, record.Process, record.Row, record.Request, record.ReceivedHeader, record.Received,
	}, kind)
}

// isEvidence reports whether an overlap with a value is too long, or too recent, to be a coincidence.
func (s *scene) isEvidence(o *overlap, recency float64) bool {
	switch {
	case !o.text.SameCase(o.at, s.text, o.from, o.len()):
		return o.len() >= 4
	case o.len() == 1:
		return false
	case o.len() < 4:
		return recency > 0.5
	}
	return true
}

// earliestCopy goes back from an entry over the entries with the same text that its
// goroutine has made just before at other sites. Those later sites have only passed the text on.
func (s *scene) earliestCopy(e *entry, p *passage) *entry {
	const maxDelay = 100e6 // nanoseconds
	earliest := e
	for _, other := range slices.Backward(before(p.entries, e)) {
		if e.Time-other.Time > maxDelay || other != e && other.ID == e.ID {
			break
		}
		if other.SameGoroutine(e) {
			earliest = other
		}
	}
	return earliest
}

// strength returns the strength of a source's claim, or zero if the overlap is no evidence.
func (s *scene) strength(o *overlap, trust float64) float64 {
	letters := o.text.Letters(o.at, o.end())
	isAll := o.len() == len(o.text.Folded)
	switch {
	case isAll && trust >= templateTrust && letters > 0:
	case letters < 3 && o.len() < 4, letters == 0 && !isAll && o.len() < 6:
		return 0
	}
	switch o.edges() {
	case delimiter:
	case separator:
		trust *= 0.6
	default:
		// Two texts may well share a word or two. But a long text may have been cut short to fit.
		if letters < 14 {
			return 0
		}
		trust *= 0.35
	}
	if !o.text.SameCase(o.at, s.text, o.from, o.len()) {
		// A program changes the case of a whole label, and not of a word that merely stands in a longer text.
		if !o.text.IsPhrase(o.at, o.end()) && min(s.text.Gap(o.from), s.text.Gap(o.to)) == shown.NoGap && trust < onStackTrust {
			return 0
		}
		trust *= 0.3
	}
	length := float64(letters) + 0.3*float64(o.len()-min(letters, o.len()))
	return length * length * trust
}

// appendConstantClaims appends a claim for each constant that has the passage as its value, and may have been used.
func (s *scene) appendConstantClaims(o overlap, claims []*claim) []*claim {
	if !s.trimToWords(&o) || s.strength(&o, onStackTrust) == 0 {
		return claims
	}
	for _, k := range o.passage.constants {
		c := claim{overlap: o}
		if c.strength = s.strength(&o, s.trustConstant(&c, k)); c.strength > 0 {
			claims = append(claims, &c)
		}
	}
	return claims
}

// trustConstant makes c a claim of a constant, and returns the trust in it.
func (s *scene) trustConstant(c *claim, k *constant) float64 {
	c.constant = k
	c.entry = latestBefore(k.evaluations, s.moment)
	switch {
	case c.entry != nil && s.isInCallOnStack(k, c.entry):
		c.onStack = true
		return onStackTrust + s.recency(c.entry)
	case c.entry != nil:
		return evaluatedTrust + s.recency(c.entry)
	case k.tags != nil && c.text != nil:
		return s.trustTag(&c.overlap, k.tags, k.tagIndex)
	case k.unobserved:
		return unobservedTrust
	}
	return 0
}

// isInCallOnStack reports whether a constant, evaluated at an entry, is in a call that has led to the scene's text.
func (s *scene) isInCallOnStack(k *constant, evaluation *entry) bool {
	table := k.program.Table
	stack := s.Stack(evaluation)
	for at, function := range s.callers {
		// A call also contains the constants of a function literal among its arguments, but does not take them.
		if at.File != k.File || len(stack) == 0 || stack[0].Function != function {
			continue
		}
		if at.Line == k.Line { // the table does not list the calls of builtins, such as println and panic
			return true
		}
		for _, compiled := range table.Compiled(at) {
			if slices.ContainsFunc(table.Calls(compiled.File, compiled.Line), func(call *site.Call) bool { return call.Contains(k.Site) }) {
				return true
			}
		}
	}
	return false
}

func (s *scene) appendFileClaim(o overlap, claims []*claim) []*claim {
	f := o.passage.file
	trust := fileTrust
	switch {
	case f.read != nil && f.read.Sequence > s.moment.Sequence, !s.trimToWords(&o):
		return claims
	case f.isOutput:
		trust = outputTrust
	case f.inDependency && !o.text.IsPhrase(o.at, o.end()): // a highlighter or a spelling checker has every word
		return claims
	case f.read == nil || isSystemFile(f.path):
		trust = unobservedTrust
	case !o.text.IsPhrase(o.at, o.end()):
		trust = fileWordTrust
	}
	strength := s.strength(&o, trust)
	if strength == 0 {
		return claims
	}
	return append(claims, &claim{overlap: o, strength: strength, entry: f.read})
}

// isSystemFile reports whether a file is one that libraries read for their own purposes, such as /etc/mime.types.
func isSystemFile(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/etc" || slices.ContainsFunc([]string{"/etc/ssl", "/usr/share/", "/proc/", "/sys/"},
		func(prefix string) bool { return strings.HasPrefix(dir, prefix) })
}

// ownClaims returns the claims for a hit in a file or a constant, which is its own source.
func (s *scene) ownClaims() (claims []*claim) {
	h := s.hit
	o := overlap{from: s.from, to: s.to, passage: h.passage, text: h.text, at: h.from}
	o.to = min(o.to, o.from+len(h.text.Folded)-o.at)
	if h.passage.file != nil {
		return []*claim{{overlap: o, strength: 1, entry: h.passage.file.read}}
	}
	for _, k := range h.passage.constants {
		c := &claim{overlap: o, constant: k, strength: 1}
		if n := len(k.evaluations); n > 0 {
			c.entry = k.evaluations[n-1]
			c.strength = 1.2 + float64(c.entry.Sequence)/float64(s.Entries[len(s.Entries)-1].Sequence+1)
		}
		claims = append(claims, c)
	}
	return claims
}

package answer

import (
	"cmp"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// This file ranks lines by one question: which of them would a developer open to change these words?

// A candidate is an answer before it has been ranked among the answers of other hits.
type candidate struct {
	Answer
	scene *scene
	score float64
	// isBest says that the candidate is the best of its hit.
	isBest bool
}

// A stretch is a run of the target's bytes that have one owner and are in one error.
type stretch struct {
	from, to int
	weight   float64
	owner    *claim // may be nil
	inError  *claim // may be nil
	source   source
	birth    *entry // see [scene.birthBehind]
}

// A tally adds up the words that one line has a share in.
type tally struct {
	source
	score    float64
	heaviest float64 // the greatest of the scores that make up score
}

// explain returns the candidates for one hit, the best first.
func (ix *index) explain(h *hit) []candidate {
	s := ix.newScene(h)
	if s.moment == nil {
		s.divide(s.ownClaims())
	} else {
		s.divide(s.collectClaims())
	}
	stretches := s.stretches()
	tallies := s.tally(stretches)
	if len(tallies) == 0 {
		return nil
	}
	common := s.describe(stretches)
	// A value that was never written out may hold a whole file or template, of which little was meant to be shown.
	if k := tallies[0].kind; (k == Data || k == Template) && !h.passage.isStream() && !s.fillsPassage() {
		common.Near = true
	}

	var candidates []candidate
	for i, t := range tallies {
		c := candidate{Answer: common, scene: s, isBest: i == 0}
		c.Place, c.Kind, c.Reason, c.Source = t.Place, t.kind, t.reason, t.name
		c.Stack, c.Outside, c.Pause = t.stack, t.outside, t.pause
		if t.outside {
			c.StartedBy = s.startedBy(t.entry)
		}
		if t.entry != nil {
			c.Goroutine = t.entry.Goroutine
		}
		c.Uncertain = t.isGuess || t.isThin || i > 0 || len(tallies) > 1 && tallies[1].score > closeScore*t.score
		c.score = h.quality * t.score / tallies[0].score
		if tallies[0].isGuess {
			c.score *= 0.8
		}
		if i > 0 {
			c.score *= 0.9 // the best line of another hit comes before the second best of this one
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// closeScore is the part of the best score above which another line makes the best one uncertain.
const closeScore = 0.85

// fillsPassage reports whether the target is most of the text of its passage.
func (s *scene) fillsPassage() bool { return 2*(s.hit.to-s.hit.from) >= len(s.hit.text.Folded) }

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

// stretches divides the target by its owners, and finds the source of each part.
func (s *scene) stretches() (all []stretch) {
	for i := s.from; i < s.to; i++ {
		owner, inError := s.owners[i-s.from], s.errors[i-s.from]
		last := len(all) - 1
		if last < 0 || s.text.StartsCharacter(i) && (all[last].owner != owner || all[last].inError != inError) {
			all = append(all, stretch{from: i, owner: owner, inError: inError})
			last++
		}
		all[last].to = i + 1
		all[last].weight += s.weight(i, i+1)
	}
	for i := range all {
		if st := &all[i]; st.owner != nil {
			st.source = s.sourceOf(st.owner, s.firstWord(st.from, st.to))
		}
	}
	for i := range all {
		st := &all[i]
		st.birth = s.birthBehind(*st, all)
		if st.birth != nil && st.source.kind == Written { // the call is only the one that has asked for the error's text
			st.source = s.birthSource(st.birth)
		}
	}
	return all
}

// firstWord returns the position of the first letter or digit between two positions, or else the first position.
func (s *scene) firstWord(from, to int) int {
	for i := from; i < to; i++ {
		if s.text.ClassAt(i) != shown.Punctuation {
			return i
		}
	}
	return from
}

// A ballot collects the tallies of a scene.
type ballot struct {
	byLine      map[site.Position]*tally
	byStatement map[*entry]*tally
	order       []*tally
}

// add gives a line a score. The constants of a statement count together, for the line that has the most.
func (b *ballot) add(src source, score float64) {
	if src.File == "" {
		return
	}
	line := site.Position{File: src.File, Line: src.Line}
	t := cmp.Or(b.byLine[line], b.byStatement[src.statement])
	if t == nil {
		t = new(tally)
		b.order = append(b.order, t)
	}
	b.byLine[line] = t
	if src.statement != nil {
		b.byStatement[src.statement] = t
	}
	t.score += score
	if score > t.heaviest || t.File == "" {
		t.source, t.heaviest = src, score
	}
}

// offer is like add for a line that is only an alternative. Its score does not add to an earlier one.
func (b *ballot) offer(src source, score float64) {
	if b.byLine[site.Position{File: src.File, Line: src.Line}] == nil {
		src.statement = nil
		b.add(src, score)
	}
}

// tally returns the lines that have a share in the target, the best first.
func (s *scene) tally(stretches []stretch) []*tally {
	b := &ballot{byLine: make(map[site.Position]*tally), byStatement: make(map[*entry]*tally)}
	var later []func() // the offers
	offer := func(src source, score float64) { later = append(later, func() { b.offer(src, score) }) }

	for _, st := range stretches {
		src, score := st.source, st.weight*st.source.share
		if birth := st.birth; birth != nil {
			offer(src, min(score, st.weight)/2)
			share := errorShare
			if st.owner.role == sourceRole && !src.isWording && st.owner.entry != nil && st.owner.entry.Kind != record.Formatted {
				share = nameShare // such as the path in an error
			}
			b.add(s.birthSource(birth), st.weight*share)
			continue
		}
		if st.inError != nil {
			birth := s.birthSource(st.inError.entry)
			offer(birth, score/2)
			if birth.File == src.File && birth.Line == src.Line {
				src.kind, src.reason = birth.kind, birth.reason
			}
			score *= errorShare
		}
		if src.File == "" {
			src = s.stand(st, src)
			score = st.weight * src.share
		}
		b.add(src, score)
	}
	for _, c := range s.rivals {
		from, to := max(c.from, s.from), min(c.to, s.to)
		src := s.sourceOf(c, s.firstWord(from, to))
		offer(src, s.weight(from, to)*src.share*min(0.99, c.strength/c.lostTo.strength))
	}
	for _, add := range later {
		add()
	}
	b.sort()
	s.offerUses(b)
	b.sort()
	return b.order
}

func (b *ballot) sort() {
	slices.SortStableFunc(b.order, func(x, y *tally) int { return cmp.Compare(y.score, x.score) })
}

// stand returns a line for a stretch whose source has none: where the text has entered the scope, or was written.
func (s *scene) stand(st stretch, src source) source {
	if s.moment == nil {
		return src
	}
	line := s.callerSource(s.moment)
	if i := slices.IndexFunc(s.holders, func(c *claim) bool { return c.from <= st.from && st.to <= c.to }); i >= 0 {
		line = s.sourceOf(s.holders[i], st.from)
	}
	if src.name != "" {
		line.kind, line.name, line.reason, line.isGuess = src.kind, src.name, src.reason, false
	}
	return line
}

// birthBehind returns the birth of the error that the words of a stretch count for, or nil if they count
// for their own source. An error's own words are those of a library, of an Error method or of a sentinel's declaration.
// They are the same wherever the error is born, so the birth is what a developer looks for.
func (s *scene) birthBehind(st stretch, all []stretch) *entry {
	if st.owner == nil {
		return nil
	}
	if st.inError == nil {
		if st.owner.entry == nil || s.moment == nil {
			return nil
		}
		return s.birthByMethod(st.owner.entry)
	}
	isChosen := func(other stretch) bool {
		e := other.owner.entry
		return other.inError == st.inError && other.source.isWording &&
			(e == nil || s.errorMethodOf(e) == "" && !isInitialiser(other.source.stack))
	}
	// If the program has worded the error, what it has filled in counts no more than in any other text.
	isOwn := st.owner.role == errorRole || st.source.isWording && !isChosen(st)
	if isOwn || !slices.ContainsFunc(all, func(other stretch) bool { return other.owner != nil && isChosen(other) }) {
		return st.inError.entry
	}
	return nil
}

// offerUses adds the lines that have used the best line's words, which a developer may want instead.
func (s *scene) offerUses(b *ballot) {
	if len(b.order) == 0 {
		return
	}
	best := *b.order[0]
	for _, e := range s.hit.entries() {
		if e.Kind == record.TemplateAction && e.Text != "" {
			b.offer(s.nodeSource(e, 0), best.score/2)
		}
	}
	if best.entry == nil {
		return
	}
	table := s.Program(best.entry).Table
	if best.outside {
		if start := s.startedBy(best.entry); start != nil {
			b.offer(source{
				Place: s.placeInGo(table, start.File, start.Line), kind: Written, isGuess: true,
				reason: "starts the goroutine that makes the text, or registers its handler",
			}, best.score*0.8)
		}
		return
	}
	// The best line may be a helper, a declaration or a file. Then the next line on its stack says what it was used for.
	for i, frame := range best.stack {
		if table.InScope(frame.File) && (frame.File != best.File || frame.Line != best.Line) {
			b.offer(source{
				Place: s.placeInGo(table, frame.File, frame.Line), kind: Written, reason: "leads to the first answer",
				entry: best.entry, stack: best.stack[i:], pause: &Pause{File: frame.File, Line: frame.Line},
			}, best.score*0.3)
			break
		}
	}
}

// describe returns the fields that all answers of a scene share.
func (s *scene) describe(stretches []stretch) Answer {
	a := Answer{Near: s.hit.near}
	if s.moment != nil {
		a.Time = time.Unix(0, s.moment.Time)
	}
	a.Value, a.Start, a.End = s.value()
	for _, st := range stretches {
		piece := Piece{Text: s.display(st.from, st.to), Place: st.source.Place, Kind: st.source.kind, Source: st.source.name}
		if st.source.isGuess {
			piece = Piece{Text: piece.Text}
		}
		last := len(a.Pieces) - 1
		if last >= 0 {
			a.Pieces[last].Text += s.text.Separator(st.from)
		}
		if last >= 0 && a.Pieces[last].hasSourceOf(piece) {
			a.Pieces[last].Text += piece.Text
		} else {
			a.Pieces = append(a.Pieces, piece)
		}
	}
	return a
}

func (p Piece) hasSourceOf(other Piece) bool {
	return p.File == other.File && p.Line == other.Line && p.Source == other.Source
}

// rankCandidates sorts the candidates of all hits, and keeps the best of each line.
func rankCandidates(all []candidate) (ranked []candidate) {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	seen := make(map[site.Position]bool)
	for _, c := range all {
		if line := (site.Position{File: c.File, Line: c.Line}); !seen[line] {
			seen[line] = true
			ranked = append(ranked, c)
		}
	}
	for i := 1; i < len(ranked); i++ {
		// The same text was shown for another reason too, and nothing says which the user has seen.
		if ranked[i].isBest && ranked[i].score > 0.94*ranked[0].score {
			ranked[0].Uncertain = true
		}
		ranked[i].Uncertain = true
	}
	return ranked
}

// output returns the write that has sent the scene's target out of the program, or nil.
func (s *scene) output() *Output {
	e := s.moment
	if e != nil && isTemplateOutput(e) {
		e = s.writeOfTemplate()
	}
	if e == nil || e.Kind != record.Written && e.Kind != record.Copied && e.Kind != record.SentHeader {
		return nil
	}
	out := &Output{To: describeStream(e.Name), Time: time.Unix(0, e.Time)}
	out.Stack, _ = s.callerStack(e)
	switch e.Kind {
	case record.Copied:
		out.To = "a writer, as a copy of the whole file"
	case record.SentHeader:
		out.To = "an HTTP header"
	}
	return out
}

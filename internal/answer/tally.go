package answer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file ranks the lines of one hit by one question: which of them would a developer open to change these words?

// A tally adds up the words that one line has a share in.
type tally struct {
	source
	score      float64
	valueScore float64 // the part of score that is for values, and not for words that the line has chosen
	heaviest   float64 // the greatest of the scores that make up score
}

// A scoreTable collects the tallies of a scene.
type scoreTable struct {
	byLine      map[site.Position]*tally
	byStatement map[*entry]*tally
	order       []*tally
}

// add gives a line a score. The constants of a statement count together, for the line that has the most.
func (table *scoreTable) add(src source, score float64) {
	if src.File == "" {
		return
	}
	line := site.Position{File: src.File, Line: src.Line}
	t := cmp.Or(table.byLine[line], table.byStatement[src.statement])
	if t == nil {
		t = new(tally)
		table.order = append(table.order, t)
	}
	table.byLine[line] = t
	if src.statement != nil {
		table.byStatement[src.statement] = t
	}
	if src.share == valueShare {
		// However long a value is, it is one thing that the line fills in. The words around it say more of the text.
		const maxValueScore = 3.5
		score = max(0, min(score, maxValueScore-t.valueScore))
		t.valueScore += score
	}
	t.score += score
	if score > t.heaviest || t.File == "" {
		t.source, t.heaviest = src, score
	}
}

// offer is like add for a line that is only an alternative. Its score does not add to an earlier one.
func (table *scoreTable) offer(src source, score float64) {
	if table.byLine[site.Position{File: src.File, Line: src.Line}] == nil {
		src.statement = nil
		table.add(src, score)
	}
}

// tally returns the lines that have a share in the target, the best first.
func (s *scene) tally(stretches []stretch) []*tally {
	table := &scoreTable{byLine: make(map[site.Position]*tally), byStatement: make(map[*entry]*tally)}
	var later []func() // the offers
	offer := func(src source, score float64) { later = append(later, func() { table.offer(src, score) }) }

	for _, st := range stretches {
		src, score := st.source, st.weight*st.source.share.factor()
		if c := st.crossing; c != nil {
			for _, t := range c.tallies {
				table.add(t.source, t.score)
			}
			if src.File == "" {
				src = s.substituteLine(st, src)
			}
			offer(src, c.tallies[0].score/2)
			continue
		}
		if birth := st.birth; birth != nil {
			offer(src, min(score, st.weight)/2)
			share := errorShare
			if st.owner.role == sourceRole && !src.isWording && st.owner.entry != nil && st.owner.entry.Kind != record.Formatted {
				share = nameShare // such as the path in an error
			}
			table.add(s.birthSource(birth), st.weight*share.factor())
			continue
		}
		if st.inError != nil {
			birth := s.birthSource(st.inError.entry)
			offer(birth, score/2)
			if birth.File == src.File && birth.Line == src.Line {
				src.kind, src.reason, src.pause = birth.kind, birth.reason, birth.pause
			}
			score *= errorShare.factor()
		}
		if src.File == "" {
			src = s.substituteLine(st, src)
			score = st.weight * src.share.factor()
		}
		table.add(src, score)
	}
	for _, c := range s.runnersUp {
		from, to := max(c.from, s.from), min(c.to, s.to)
		src := s.sourceOf(c, s.firstWord(from, to))
		offer(src, s.weight(from, to)*src.share.factor()*min(0.99, c.strength/c.lostTo.strength))
	}
	for _, add := range later {
		add()
	}
	table.sort()
	s.offerUses(table)
	table.sort()
	return table.order
}

func (table *scoreTable) sort() {
	slices.SortStableFunc(table.order, func(x, y *tally) int { return cmp.Compare(y.score, x.score) })
}

// substituteLine returns a line for a stretch whose source has none: where the text has entered the scope, or was written.
func (s *scene) substituteLine(st stretch, src source) source {
	if s.moment == nil {
		return src
	}
	line := s.callerSource(s.moment)
	if holder := s.holderOf(st.from, st.to); holder != nil {
		line = s.sourceOf(holder, st.from)
	}
	if src.name != "" {
		line.kind, line.name, line.reason, line.isGuess = src.kind, src.name, src.reason, false
	}
	return line
}

// offerUses adds the lines that have used the best line's words, which a developer may want instead.
func (s *scene) offerUses(table *scoreTable) {
	if len(table.order) == 0 {
		return
	}
	best := *table.order[0]
	for _, e := range s.hit.entries() {
		if e.Kind == record.TemplateAction && e.Text != "" {
			table.offer(s.nodeSource(e, 0), best.score/2)
		}
	}
	if best.entry == nil || best.scene != nil { // the scene of a sender has offered its own lines
		return
	}
	sites := s.Program(best.entry).Table
	if best.outside {
		if start := s.startedBy(best.entry); start != nil {
			table.offer(source{
				Place: s.placeInGo(sites, start.File, start.Line), kind: Written, isGuess: true,
				reason: "starts the goroutine that makes the text, or registers its handler",
				pause:  pauseAtLine(start.File, start.Line, nil),
			}, best.score*0.8)
		}
		return
	}
	// The best line may be a helper, a declaration or a file. Then the next line on its stack says what it was used for.
	for i, frame := range best.stack {
		if s.isInScope(best.entry, frame) && (frame.File != best.File || frame.Line != best.Line) {
			reason := "calls the function that has " + filepath.Base(best.File) + ":" + strconv.Itoa(best.Line)
			if i == 0 {
				reason = "uses " + filepath.Base(best.File) + ":" + strconv.Itoa(best.Line)
			}
			table.offer(source{
				Place: s.placeInGo(sites, frame.File, frame.Line), kind: Written, reason: reason,
				entry: best.entry, stack: best.stack[i:], pause: pauseAtLine(frame.File, frame.Line, best.entry),
			}, best.score*0.3)
			break
		}
	}
}

package answer

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file turns the tallies of each hit into answers, and ranks the answers of all hits together.

// A candidate is an answer before it has been ranked among the answers of other hits.
type candidate struct {
	Answer
	scene *scene
	score float64
	// isBest says that the candidate is the best of its hit.
	isBest bool
}

// explain returns the candidates for one hit, the best first.
func (ix *index) explain(h *hit) []candidate {
	s := ix.newScene(h)
	if s.moment == nil {
		s.divide(s.ownClaims())
	} else {
		s.divide(s.collectClaims())
	}
	stretches := s.follow(s.stretches())
	tallies := s.tally(stretches)
	if len(tallies) == 0 {
		return nil
	}
	stretches = flatten(stretches)
	common := s.describe(stretches)
	// A value that was never written out may hold a whole file or template, of which little was meant to be shown.
	if k := tallies[0].kind; (k == Data || k == Template) && !h.passage.isStream() && !s.fillsPassage() {
		common.Near = true
	}

	unexplained := 0.0
	for _, st := range stretches {
		if st.birth == nil && (st.owner == nil || st.source.isGuess) {
			unexplained += st.weight
		}
	}

	var candidates []candidate
	for i, t := range tallies {
		c := candidate{Answer: common, scene: s, isBest: i == 0}
		c.Place, c.Kind, c.Reason, c.Source = t.Place, t.kind, t.reason, t.name
		lineScene := cmp.Or(t.scene, s)
		c.Stack, c.Outside, c.Pause = t.stack, t.outside, lineScene.finishPause(t.pause)
		c.Service, c.Time = s.serviceName(t.scene), lineScene.time()
		if t.outside {
			c.StartedBy = lineScene.startedBy(t.entry)
		}
		lineScene.nameTest(&c.Answer, t.entry)
		if t.entry != nil {
			c.Goroutine = t.entry.Goroutine
		}
		hasCloseSecond := len(tallies) > 1 && tallies[1].score > closeScore*t.score
		// The unexplained words of a line that a call on the stack has logged are the logger's, and raise no doubt.
		explainsLittle := unexplained > t.score && t.share < onStackShare
		c.Uncertain = i > 0 || t.isGuess || t.isThin || hasCloseSecond || explainsLittle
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
const closeScore = 0.75

// fillsPassage reports whether the target is most of the text of its passage.
func (s *scene) fillsPassage() bool { return 2*(s.hit.to-s.hit.from) >= len(s.hit.text.Folded) }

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

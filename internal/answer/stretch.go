package answer

import (
	"slices"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// A stretch is a run of the target's bytes that have one owner and are in one error.
type stretch struct {
	from, to int
	weight   float64
	owner    *claim // may be nil
	inError  *claim // may be nil
	source   source
	birth    *entry    // see [scene.birthBehind]
	crossing *crossing // set if another service has sent the words; the source is then where they have come in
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

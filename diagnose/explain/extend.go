package explain

import (
	"iter"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// extensions yields copies of a way that also match a seed which differs from its matches in just one place.
func (s *search) extensions(way pattern.Sequence, seed *example) iter.Seq[pattern.Sequence] {
	nodes := slices.Collect(way.All())
	copyAt := func(i int) (widener, *pattern.Node) {
		w := widener{s, way.Clone()}
		return w, slices.Collect(w.way.All())[i]
	}
	return func(yield func(pattern.Sequence) bool) {
		for i, node := range nodes {
			if node.IsPlain() && node.Min > 0 && edited(way, i, func(n *pattern.Node) { n.Set = s.All() }).Matches(seed.read) {
				w, node := copyAt(i)
				if node.Set = node.Set.Union(w.substitutes(node, seed.input)); w.way.Matches(seed.read) && !yield(w.way) {
					return
				}
			}
		}
		for _, chunk := range s.chunks(way, seed.input) {
			for i, node := range nodes {
				if !node.IsGap() || s.ended() {
					continue
				} else if w, gap := copyAt(i); w.insert(gap, chunk, seed.read) {
					if !yield(w.way) {
						return
					}
					break // other gaps are much like this one
				}
			}
		}
	}
}

// chunks returns the shortest few stretches of a seed without which a way would match it.
func (s *search) chunks(way pattern.Sequence, seed string) (found []string) {
	const longest, enough = 24, 6
	parts := s.Split(seed)
	for size := 1; size <= longest && len(found) < enough; size++ {
		previous := ""
		for from := 0; from+size <= len(parts); from++ {
			chunk := strings.Join(parts[from:from+size], "")
			if chunk != previous && !slices.Contains(found, chunk) && way.Matches(s.Symbols(without(parts, from, from+size))) {
				found = append(found, chunk)
			}
			previous = chunk
		}
	}
	return found
}

// insert makes a chunk an option of a gap, such as a line among those before the one that fails.
// It reports whether that is right, and makes the way match a seed. If not, the way is spoilt.
func (w widener) insert(gap *pattern.Node, chunk string, seed []pattern.Symbol) bool {
	before, option := *gap, w.parse(w.Split(chunk), true)
	if gap.Options = append(gap.Options, option); !w.way.Matches(seed) || !w.try(gap, []string{chunk}, 1)[0] {
		return false
	}
	// It may only come once, or only before or after the rest of the gap.
	var rest string
	for _, filler := range fillers {
		if rest == "" && before.Set.Covers(pattern.SetOf(w.Symbols(filler)...)) {
			rest = filler
		}
	}
	verdicts := w.try(gap, []string{strings.Repeat(chunk, 3), rest + chunk, chunk + rest}, 1)
	if repeats, follows, leads := verdicts[0], verdicts[1], verdicts[2]; !repeats || !follows || !leads {
		parts := pattern.Sequence{pattern.Group(option, 0, 1)}
		if repeats {
			parts[0].Max = pattern.Unlimited
		}
		if follows || !leads {
			parts = slices.Insert(parts, 0, pattern.Sequence{&before}.Clone()[0])
		}
		if leads || !follows {
			parts = append(parts, &before)
		}
		if *gap = *pattern.Group(parts, 1, 1); !w.way.Matches(seed) {
			return false
		}
	}
	w.widen(option)
	// A seed has what it needs to differ from the way, which is more than it needs to fail.
	var spare []*pattern.Node
	for _, n := range option {
		if n.IsPlain() && n.Min == 1 && n.Set.Len() > 1 && len(option) > 3 && w.try(n, []string{""}, 1)[0] {
			spare = append(spare, n)
		}
	}
	for _, n := range spare {
		n.Min = 0
	}
	return true
}

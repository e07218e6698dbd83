package explain

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// extend returns a copy of a way that also matches a seed, if that differs from its matches in just one place. Otherwise it returns nil.
func (s *search) extend(way pattern.Sequence, seed string) pattern.Sequence {
	symbols, nodes := s.Read(seed), slices.Collect(way.All())
	for i, node := range nodes {
		if !node.IsPlain() || node.Min == 0 || !edited(way, i, func(n *pattern.Node) { n.Set = s.All() }).Matches(symbols) {
			continue
		}
		w := widener{s, way.Clone()}
		if w.widenSet(slices.Collect(w.way.All())[i], seed); w.way.Matches(symbols) {
			return w.way
		}
	}
	for _, chunk := range s.chunks(way, seed) {
		for i, node := range nodes {
			if !node.IsGap() {
				continue
			}
			w := widener{s, way.Clone()}
			if w.insert(slices.Collect(w.way.All())[i], chunk, symbols) {
				return w.way
			}
		}
	}
	return nil
}

// chunks returns the shortest few stretches of a seed without which a way would match it.
func (s *search) chunks(way pattern.Sequence, seed string) (found []string) {
	const longest, enough = 24, 6
	parts := s.Split(seed)
	for size := 1; size <= longest && len(found) < enough; size++ {
		previous := ""
		for from := 0; from+size <= len(parts); from++ {
			chunk := strings.Join(parts[from:from+size], "")
			if chunk != previous && !slices.Contains(found, chunk) && way.Matches(s.Read(without(parts, from, from+size))) {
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
	if !w.try(gap, []string{chunk}, 3)[0] {
		*gap = *pattern.Group(pattern.Sequence{&before, pattern.Group(option, 0, 1), pattern.Sequence{&before}.Clone()[0]}, 1, 1)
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

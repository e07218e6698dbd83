package explain

import (
	"math"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// validate narrows a way until its samples all fail. It returns nil if that takes too long, or loses its seed.
// It can afford to lose what some other ways match.
func (s *search) validate(way pattern.Sequence, others pattern.Condition, seed *example) pattern.Sequence {
	const maxRounds, cleanRounds = 60, 3
	s.examine(s.challenges(way), false)
	wide, regrown := way, false
	for round, clean := 0, 0; round < maxRounds && (seed == nil || way.Matches(seed.read)); round++ {
		s.examine(s.samples(pattern.Condition{way}, s.batch()), false)
		if s.ended() {
			return way
		} else if narrowed := s.narrow(way, others); narrowed != nil {
			way, clean = narrowed, 0
		} else if clean++; clean == cleanRounds {
			return way
		} else if !regrown {
			way, regrown = s.regrow(way, wide), true
		}
	}
	return nil
}

// regrow takes back the bans that later repairs have made needless.
func (s *search) regrow(way, wide pattern.Sequence) pattern.Sequence {
	originals := slices.Collect(wide.All())
	if size(way) != len(originals) {
		return way
	}
	for i, node := range slices.Collect(way.All()) {
		if was := originals[i].Set; was != node.Set && was.Covers(node.Set) && !s.ended() {
			if wider := edited(way, i, func(n *pattern.Node) { n.Set = was }); matching(pattern.Condition{wider}, slices.Concat(s.passing, s.refuting), 1) == nil {
				way = wider
			}
		}
	}
	return way
}

// challenges returns matches of a way that each have one of the program's words in one place. Random ones could miss that.
func (s *search) challenges(way pattern.Sequence) (inputs []string) {
	for n := range way.All() {
		for _, word := range s.tokens {
			if symbols := s.Symbols(word); len(symbols) > 1 && n.Max >= len(symbols) && n.Set.Covers(pattern.SetOf(symbols...)) {
				rest := strings.Repeat(n.Example, max(0, n.Min-len(symbols)))
				inputs = append(inputs, way.ExampleWith(n, word+rest), way.ExampleWith(n, rest+word))
			}
		}
	}
	inputs = s.fresh(inputs)
	s.random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	return inputs[:min(len(inputs), s.batch())]
}

// narrow returns a way that no longer matches one of the inputs that are known to pass, or nil if it matches none.
func (s *search) narrow(way pattern.Sequence, others pattern.Condition) pattern.Sequence {
	wrong := matching(pattern.Condition{way}, slices.Concat(s.refuting, s.passing), 50)
	slices.SortStableFunc(wrong, func(a, b *example) int { return len(a.input) - len(b.input) })
	for len(wrong) > 0 && !s.confirms(wrong[0].input, false) {
		if s.ended() {
			return nil
		}
		s.forget(wrong[0])
		wrong = wrong[1:]
	}
	if len(wrong) == 0 {
		return nil
	}
	n := narrower{search: s, way: way, alike: make(map[pattern.Symbol]pattern.Set)}
	_, n.input = (&shrinker{lab: s.lab, input: wrong[0].input, which: n.refute}).shrink()
	least := s.example(n.input, false)
	s.refuting, wrong, n.symbols = append(s.refuting, least), append(wrong, least), least.read

	// The best repair loses the fewest failing inputs for each passing one that it is rid of. A seed stands for many.
	own := func(examples []*example) []*example {
		return slices.DeleteFunc(matching(pattern.Condition{way}, examples, 250), func(e *example) bool { return others.Matches(e.read) })
	}
	right, seeds := own(s.failing), own(s.seeds)
	best, lowest := n.freeze(), math.Inf(1)
	for _, repaired := range append(n.repairs(), best) {
		if c := (pattern.Condition{repaired}); !s.ended() && !c.Matches(n.symbols) {
			lost, mended := len(right)-count(c, right)+(len(seeds)-count(c, seeds))*(1+len(right)), len(wrong)-count(c, wrong)
			growth := max(0, size(repaired)-size(way)) // which has to earn its place
			if cost := float64(lost+1+growth*(1+len(right)/100)) / float64(mended); cost < lowest {
				best, lowest = repaired, cost
			}
		}
	}
	return best
}

func size(way pattern.Sequence) int { return len(slices.Collect(way.All())) }

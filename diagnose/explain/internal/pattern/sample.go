package pattern

import (
	"math/rand/v2"
	"strings"
)

// A Sampler makes inputs that a condition holds for.
type Sampler struct {
	*Alphabet
	Random  *rand.Rand
	Classes []Set    // each is as likely as another, however small
	Tokens  []string // they are put in whole, where they fit
	Longest int      // of a run, beyond its least length
}

// Sample returns a match of s.
func (p *Sampler) Sample(s Sequence) string {
	var b strings.Builder
	// An input with a few changes shows what one with many would hide behind the first.
	p.write(&b, s, []float64{0.15, 0.4, 0.9}[p.Random.IntN(3)], p.Longest)
	return b.String()
}

func (p *Sampler) write(b *strings.Builder, s Sequence, boldness float64, longest int) {
	for _, n := range s {
		bold, count := p.Random.Float64() < boldness, n.Min
		if n.Number != nil && bold {
			b.WriteString(n.Number.sample(p.Random))
			continue
		} else if bold {
			count += p.spare(n, longest)
		}
		if n.Except != nil {
			var text strings.Builder
			p.writePieces(&text, n, count, bold, boldness, longest)
			b.WriteString(p.avoiding(n, text.String()))
			continue
		} else if n.Float != "" {
			before := p.Random.IntN(count + 1)
			p.writePieces(b, n, before, bold, boldness, longest)
			b.WriteString(n.Float)
			count -= before
		}
		p.writePieces(b, n, count, bold, boldness, longest)
	}
}

func (p *Sampler) writePieces(b *strings.Builder, n *Node, count int, bold bool, boldness float64, longest int) {
	for count > 0 {
		switch {
		case len(n.Options) > 0 && (n.Set == Set{} || p.Random.IntN(3) == 0):
			p.write(b, n.Options[p.Random.IntN(len(n.Options))], boldness, min(longest/3, 40))
			count--
		case bold:
			count -= p.writeSymbols(b, n.Set, count)
		default:
			b.WriteString(n.Example)
			count--
		}
	}
}

// spare returns how many pieces a node gets beyond its least.
func (p *Sampler) spare(n *Node, longest int) int {
	if n.Set == (Set{}) && len(n.Options) == 0 {
		return 0
	} else if !n.IsPlain() {
		longest = min(longest, 40)
	}
	room := min(n.Max-n.Min, longest)
	switch p.Random.IntN(10) {
	case 0:
		return p.Random.IntN(room + 1)
	case 1, 2, 3:
		return p.Random.IntN(min(room, 20) + 1)
	case 4:
		if n.Max < Many {
			return n.Max - n.Min
		}
	}
	return p.Random.IntN(min(room, 4) + 1)
}

// writeSymbols writes at least one member of a set, and returns how many.
func (p *Sampler) writeSymbols(b *strings.Builder, set Set, most int) int {
	if len(p.Tokens) > 0 && p.Random.IntN(4) == 0 {
		token := p.Tokens[p.Random.IntN(len(p.Tokens))]
		if symbols := p.Read(token); len(symbols) <= most && set.Covers(Of(symbols...)) {
			b.WriteString(token)
			return len(symbols)
		}
	}
	count := 1
	if p.Random.IntN(8) == 0 {
		count += p.Random.IntN(most)
	}
	b.WriteString(strings.Repeat(p.Character(set), count))
	return count
}

// Character returns one of a set that is not empty.
func (p *Sampler) Character(set Set) string {
	if class := set.Within(p.Classes[p.Random.IntN(len(p.Classes))]); class != (Set{}) {
		set = class
	}
	spellings := p.Spellings(set.Members()[p.Random.IntN(set.Len())])
	return spellings[p.Random.IntN(len(spellings))]
}

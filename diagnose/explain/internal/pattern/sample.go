package pattern

import (
	"math/rand/v2"
	"strings"
)

// A Sampler generates random inputs that match a sequence.
type Sampler struct {
	*Alphabet
	Random *rand.Rand
	// Classes must not be empty. Each class is equally likely to supply a character, whatever its size.
	Classes []Set
	// Tokens holds texts that are sometimes written whole, where a run allows them.
	Tokens []string
	// MaxExtraPieces is the usual limit on how many pieces a node gets beyond its minimum.
	MaxExtraPieces int
}

// maxExtraNested limits the extra pieces of a node that is not plain, and of the nodes in its options.
// Nested counts multiply, so samples would otherwise be huge.
const maxExtraNested = 40

// Sample returns a random input that matches s.
func (p *Sampler) Sample(s Sequence) string {
	var b strings.Builder
	// Some samples vary only a few nodes, because with many changes the first could hide the effect of the others.
	variations := []float64{0.15, 0.4, 0.9}
	variation := variations[p.Random.IntN(len(variations))]
	p.write(&b, s, variation, p.MaxExtraPieces)
	return b.String()
}

// write writes a random match of s. With the probability variation, a node gets random pieces,
// and up to maxExtra more. Otherwise it gets its minimum number of pieces, and its example for each symbol.
func (p *Sampler) write(b *strings.Builder, s Sequence, variation float64, maxExtra int) {
	for _, n := range s {
		vary := p.Random.Float64() < variation
		if n.Number != nil && vary {
			b.WriteString(n.Number.sample(p.Random))
			continue
		}
		count := n.Min
		if vary {
			count += p.extraPieces(n, maxExtra)
		}
		if n.Except != nil {
			var text strings.Builder
			p.writePieces(&text, n, count, vary, variation, maxExtra)
			b.WriteString(p.cutBeforeWord(n, text.String()))
			continue
		}
		if n.floatingText != "" {
			before := p.Random.IntN(count + 1)
			p.writePieces(b, n, before, vary, variation, maxExtra)
			b.WriteString(n.floatingText)
			count -= before
		}
		p.writePieces(b, n, count, vary, variation, maxExtra)
	}
}

// writePieces writes count pieces of n. Symbols are random if vary is true, and copies of the node's example otherwise.
func (p *Sampler) writePieces(b *strings.Builder, n *Node, count int, vary bool, variation float64, maxExtra int) {
	for count > 0 {
		switch {
		case len(n.Options) > 0 && (n.Set.isEmpty() || p.Random.IntN(3) == 0):
			option := n.Options[p.Random.IntN(len(n.Options))]
			p.write(b, option, variation, min(maxExtra/3, maxExtraNested))
			count--
		case vary:
			count -= p.writeSymbols(b, n.Set, count)
		default:
			b.WriteString(n.Example)
			count--
		}
	}
}

// extraPieces chooses how many pieces a node gets beyond its minimum.
// It favours small numbers, and the node's maximum.
func (p *Sampler) extraPieces(n *Node, maxExtra int) int {
	if n.Set.isEmpty() && len(n.Options) == 0 {
		return 0
	}
	if !n.IsPlain() {
		maxExtra = min(maxExtra, maxExtraNested)
	}
	room := min(n.Max-n.Min, maxExtra)
	switch p.Random.IntN(10) {
	case 0:
		return p.Random.IntN(room + 1)
	case 1, 2, 3:
		return p.Random.IntN(min(room, 20) + 1)
	case 4:
		if n.Max < Unlimited {
			return n.Max - n.Min
		}
	}
	return p.Random.IntN(min(room, 4) + 1)
}

// writeSymbols writes from 1 to maxCount members of a set, and returns how many it wrote.
func (p *Sampler) writeSymbols(b *strings.Builder, set Set, maxCount int) int {
	if len(p.Tokens) > 0 && p.Random.IntN(4) == 0 {
		token := p.Tokens[p.Random.IntN(len(p.Tokens))]
		if symbols := p.Symbols(token); len(symbols) <= maxCount && set.Covers(SetOf(symbols...)) {
			b.WriteString(token)
			return len(symbols)
		}
	}
	count := 1
	if p.Random.IntN(8) == 0 {
		count += p.Random.IntN(maxCount)
	}
	b.WriteString(strings.Repeat(p.Character(set), count))
	return count
}

// Character returns a random character whose symbol is in a set. The set must not be empty.
func (p *Sampler) Character(set Set) string {
	if class := set.Intersect(p.Classes[p.Random.IntN(len(p.Classes))]); !class.isEmpty() {
		set = class
	}
	spellings := p.Spellings(set.Members()[p.Random.IntN(set.Len())])
	return spellings[p.Random.IntN(len(spellings))]
}

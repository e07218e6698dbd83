package query

// This file works out the shortcuts of a match as shown: its least length, its anchor, and the bytes to look for.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// An alphabet holds the tokens that show parts of a pattern. The shortcuts follow from it.
type alphabet struct {
	*shown.Pattern
	// runes has the runes that show each part, by the part's letters. A part that only an entity shows has none.
	runes   map[string][]rune
	longest int // the length of the longest part
}

func newAlphabet(p *shown.Pattern, spellings []spelling) *alphabet {
	a := &alphabet{Pattern: p, runes: make(map[string][]rune), longest: 1}
	for r := '!'; r <= '~'; r++ {
		letters := string(r)
		if p.IgnoreCase {
			letters = string(unicode.ToUpper(r))
		}
		a.runes[letters] = append(a.runes[letters], r)
	}
	for _, sp := range spellings {
		runes := a.runes[sp.Letters]
		if sp.key <= unicode.MaxRune {
			runes = append(runes, rune(sp.key))
		}
		a.runes[sp.Letters] = runes
		a.longest = max(a.longest, len(sp.Letters))
	}
	return a
}

// partsAt returns the parts that start at the offset k of the letters.
func (a *alphabet) partsAt(k int) (parts []string) {
	for end := k + 1; end <= min(k+a.longest, len(a.Letters)); end++ {
		if _, ok := a.runes[a.Letters[k:end]]; ok {
			parts = append(parts, a.Letters[k:end])
		}
	}
	return parts
}

// minLen returns a number of bytes that every match has at least.
func (a *alphabet) minLen() int {
	const shortestEntity = len("&x;")
	// least[k] is the least number of bytes that show the letters before the offset k.
	least := slices.Repeat([]int{math.MaxInt32}, len(a.Letters)+1)
	least[0] = 0
	for k := range len(a.Letters) {
		for _, part := range a.partsAt(k) {
			size := shortestEntity
			for _, r := range a.runes[part] {
				size = min(size, utf8.RuneLen(r))
			}
			if a.Spacing[k] == shown.Parted {
				size++
			}
			least[k+len(part)] = min(least[k+len(part)], least[k]+size)
		}
	}
	return least[len(a.Letters)]
}

// chooseAnchor returns the offset of the letter that is cheapest to look for, of those that no token can span.
func (a *alphabet) chooseAnchor() (anchor int) {
	leastCost := math.Inf(1)
	spannedUntil := 0
	for k := range len(a.Letters) {
		parts := a.partsAt(k)
		if k >= spannedUntil && len(parts) > 0 {
			if cost := a.anchorCost(k); cost < leastCost {
				anchor, leastCost = k, cost
			}
		}
		for _, part := range parts {
			spannedUntil = max(spannedUntil, k+len(part))
		}
	}
	return anchor
}

// anchorCost estimates what it costs to look for the letter at the offset k.
// The runtime finds one byte, or each of two, much more quickly than the matcher finds a larger set.
func (a *alphabet) anchorCost(k int) float64 {
	set := a.firstBytes(k)
	if members := rareBytes(set.members()); len(members) <= len(matcher.Shortcuts{}.Rare) {
		return members.cost()
	}
	return 1 + set.frequency()
}

// firstBytes returns the bytes that a token can start with if it shows the letters from the offset k on.
func (a *alphabet) firstBytes(k int) *byteSet {
	set := new(byteSet)
	for _, part := range a.partsAt(k) {
		for _, r := range a.runes[part] {
			set.add(string(r)[:1])
		}
		if shown.MayBeEscaped(part) {
			set.add(`\&`)
		}
	}
	return set
}

// lastBytes returns the bytes that a match can end with.
func (a *alphabet) lastBytes() *byteSet {
	set := new(byteSet)
	for part, runes := range a.runes {
		if part == "" || !strings.HasSuffix(a.Letters, part) {
			continue
		}
		if shown.MayBeEscaped(part) {
			set.add(";")
		}
		for _, r := range runes {
			encoded := string(r)
			set.add(encoded[len(encoded)-1:])
			if shown.MayBeEscaped(part) {
				// A numeric escape ends with the last digit of the rune, even as a pair of surrogates.
				set.add(fmt.Sprintf("%x%[1]X", r%16))
			}
		}
	}
	return set
}

// lowBits has the lowest bit of each byte, so multiplying by it repeats a byte in a word.
const lowBits = 0x0101010101010101

// searchable returns s in the form that the matcher looks for.
func (s *byteSet) searchable() (set matcher.ByteSet) {
	var ascii []uint64
	for c := range set.Has {
		set.Has[c] = s.has(c)
		switch {
		case !s.has(c):
		case c < utf8.RuneSelf:
			ascii = append(ascii, uint64(c))
		default:
			set.High = math.MaxUint64
		}
	}
	members := s.members()
	if len(members) == 1 {
		set.Only = members[0]
	}
	mask := byte(utf8.RuneSelf - 1)
	for _, c := range members {
		mask &^= c ^ members[0]
		set.Mask, set.Masked = uint64(mask)*lowBits, uint64(c&mask)*lowBits
	}
	if len(ascii) > len(set.Repeated) {
		set.Crowded = math.MaxUint64
	}
	for i := range set.Repeated {
		set.Repeated[i] = ascii[i%len(ascii)] * lowBits
	}
	return set
}

package query

// This file translates a pattern of package shown into the matcher's form.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// compileShown compiles a query that is matched as it is shown.
func (c *Compiled) compileShown(p *shown.Pattern) error {
	spellings := spellingsOf(p)
	s := &c.matcher.Shown
	if len(spellings) > len(s.Spellings) {
		return errors.New("the text has too many different characters; search for a part of it, or for its bytes with -F")
	}
	s.NumLetters = uint32(len(p.Letters))
	s.Span = uint32(p.MaxSpan)
	s.IgnoreCase, s.StartsWord, s.EndsWord = p.IgnoreCase, p.StartsWord, p.EndsWord
	for k, spacing := range p.Spacing {
		s.Letters[k] = matcher.Letter{Byte: p.Letters[k], Widths: allowedWidths(spacing)}
	}
	for _, sp := range spellings {
		s.Spellings[s.NumSpellings] = matcher.Spelling{
			Key:   sp.key,
			From:  uint16(strings.Index(p.Letters, sp.Letters)),
			Len:   uint16(len(sp.Letters)),
			Width: matcher.Width(sp.Width),
		}
		s.NumSpellings++
	}
	if p.StartsWord || p.EndsWord {
		b := builder{m: c.matcher, classes: make(map[string]matcher.Class)}
		c.matcher.Word = b.wordClass()
	}

	alphabet := newAlphabet(p, spellings)
	c.matcher.MinLen = uint32(alphabet.minLen())
	s.Anchor = uint32(alphabet.chooseAnchor())
	s.First = alphabet.firstBytes(0).searchable()
	s.AtAnchor = alphabet.firstBytes(int(s.Anchor)).searchable()
	last := alphabet.lastBytes()
	s.Last = last.searchable()
	c.reach = p.MaxSpan
	if !c.NoShortcuts {
		c.shortcuts = matcher.Shortcuts{Enabled: true, AsShown: true, EndPrefilter: window{*last}.prefilter(), LastPosition: 1}
	}
	return nil
}

// allowedWidths returns the [matcher.Letter.Widths] for a spacing.
func allowedWidths(spacing shown.Spacing) (widths uint8) {
	for w := shown.Invisible; w <= shown.Blank; w++ {
		if spacing.Allows(w) {
			widths |= 1 << w
		}
	}
	return widths
}

// A spelling is a row of the tables that the matcher needs to read a token.
type spelling struct {
	shown.Token
	key uint64 // a rune, or else a result of [matcher.NameKey]
}

// spellingsOf returns the spellings that p needs, sorted by their keys.
func spellingsOf(p *shown.Pattern) (spellings []spelling) {
	for r, t := range p.Runes() {
		spellings = append(spellings, spelling{t, uint64(r)})
	}
	for name, t := range p.Entities() {
		spellings = append(spellings, spelling{t, matcher.NameKey("&" + name)})
	}
	for _, name := range shown.BlockTags {
		spellings = append(spellings, spelling{shown.Token{Width: shown.Blank}, matcher.NameKey("<" + name)})
	}
	slices.SortFunc(spellings, func(a, b spelling) int { return cmp.Compare(a.key, b.key) })
	return spellings
}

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
			if cost := a.firstBytes(k).frequency(); cost < leastCost {
				anchor, leastCost = k, cost
			}
		}
		for _, part := range parts {
			spannedUntil = max(spannedUntil, k+len(part))
		}
	}
	return anchor
}

// firstBytes returns the bytes that a token can start with if it shows the letters from the offset k on.
func (a *alphabet) firstBytes(k int) *byteSet {
	set := new(byteSet)
	set.add(`\&`)
	for _, part := range a.partsAt(k) {
		for _, r := range a.runes[part] {
			set.add(string(r)[:1])
		}
	}
	return set
}

// lastBytes returns the bytes that a match can end with.
func (a *alphabet) lastBytes() *byteSet {
	set := new(byteSet)
	set.add(";")
	for part, runes := range a.runes {
		if part == "" || !strings.HasSuffix(a.Letters, part) {
			continue
		}
		for _, r := range runes {
			// A numeric escape ends with the last digit of the rune, even as a pair of surrogates.
			encoded := string(r)
			set.add(encoded[len(encoded)-1:] + fmt.Sprintf("%x%[1]X", r%16))
		}
	}
	return set
}

// add adds each byte of a text.
func (s *byteSet) add(text string) {
	for i := range len(text) {
		s.addRange(text[i], text[i])
	}
}

// searchable returns s in the form that the matcher looks for.
func (s *byteSet) searchable() (set matcher.ByteSet) {
	var ascii []uint64
	for c := range set.Has {
		set.Has[c] = s.has(c)
		if s.has(c) && c < utf8.RuneSelf {
			ascii = append(ascii, uint64(c))
		}
	}
	if len(ascii) > len(set.Repeated) {
		set.Crowded = math.MaxUint64
	}
	for i := range set.Repeated {
		set.Repeated[i] = ascii[i%len(ascii)] * 0x0101010101010101
	}
	return set
}

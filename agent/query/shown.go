package query

// This file translates a pattern of package shown into the matcher's form.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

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
	anchorBytes, lastBytes := alphabet.firstBytes(int(s.Anchor)), alphabet.lastBytes()
	s.First = alphabet.firstBytes(0).searchable()
	s.AtAnchor = anchorBytes.searchable()
	s.Last = lastBytes.searchable()
	c.reach = p.MaxSpan
	if c.NoShortcuts {
		return nil
	}
	c.shortcuts = matcher.Shortcuts{
		Enabled:      true,
		AsShown:      true,
		EndPrefilter: window{*lastBytes}.prefilter(),
		LastPosition: 1,
	}
	if rare := anchorBytes.members(); len(rare) <= len(c.shortcuts.Rare) {
		c.shortcuts.NumRare = uint8(copy(c.shortcuts.Rare[:], rare))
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

package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file reads the tokens of a text, for a match as shown.

// A token is a character, an escape sequence of a terminal, a backslash escape, an entity or a tag.
type token struct {
	size  int
	name  uint64 // of an entity, as a key of [Spelling]
	r     rune   // of a character
	kind  tokenKind
	width Width // of a gap
}

type tokenKind uint8

const (
	character tokenKind = iota
	entity
	gap // what is known to show no character
)

// A Spelling says what a rune beyond ASCII, an entity or a tag shows.
// A pattern has the spellings that show a part of its letters, or no character.
type Spelling struct {
	Key       uint64 // a rune, or a result of [NameKey]
	From, Len uint16 // the part of [Shown.Letters] that is shown
	Width     Width  // if Len is zero
}

// NameKey returns the key of a [Spelling]. The name is an entity with no ";", or the start of a tag, as in "&amp" and "<td".
func NameKey(name string) uint64 { return rt.MixString(0, name) | nameBit }

// nameBit keeps the keys of names apart from runes.
const nameBit = 1 << 63

func (t token) key() uint64 {
	if t.kind == entity {
		return t.name
	}
	return uint64(t.r)
}

// spelling returns the spelling with a key, or nil.
func (s *Shown) spelling(key uint64) *Spelling {
	for lo, hi := uint32(0), s.NumSpellings; lo < hi; {
		mid := lo + (hi-lo)/2
		switch spelling := &s.Spellings[mid%MaxSpellings]; {
		case key < spelling.Key:
			hi = mid
		case key > spelling.Key:
			lo = mid + 1
		default:
			return spelling
		}
	}
	return nil
}

const (
	bell     = 0x07
	escape   = 0x1b
	lastRune = 0x10ffff
)

// isPlain reports whether c is a visible character of ASCII that starts no longer token.
func isPlain(c byte) bool { return c-'!' <= '~'-'!' && c != '<' && c != '&' && c != '\\' }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isAlphanumeric(c byte) bool { return isLetter(c) || c-'0' < 10 }

// digit returns the value of a hexadecimal digit, or 16 for any other byte.
func digit(c byte) rune {
	switch {
	case c-'0' < 10:
		return rune(c - '0')
	case (c|0x20)-'a' < 6:
		return rune((c|0x20)-'a') + 10
	}
	return 16
}

// runeToken returns the token of a rune that has been written in some number of bytes.
func runeToken(r rune, size int) token {
	if r <= ' ' || r == 0x7f {
		return token{size: size, kind: gap, width: Blank}
	}
	return token{size: size, kind: character, r: r}
}

// escapedToken is like runeToken for an escape or an entity. It returns the zero token
// for a letter or a digit of ASCII, and for the two other runes that are cases of such letters.
func escapedToken(r rune, size int) token {
	const longS, kelvin = 0x17f, 0x212a
	if r < 0x80 && isAlphanumeric(byte(r)) || r == longS || r == kelvin {
		return token{}
	}
	return runeToken(r, size)
}

// tokenAt reads the token at offset i.
func (a *attempt) tokenAt(i int) token {
	var t token
	c := a.at(i)
	switch c {
	case escape:
		t = a.sequenceAt(i)
	case '\\':
		t = a.backslashesAt(i)
	case '&':
		t = a.entityAt(i)
	case '<':
		t = a.tagAt(i)
	default:
		if c < 0x80 {
			return runeToken(rune(c), 1)
		}
		r, size := a.v.runeAt(i)
		if size == 1 && i+MaxRuneLen > a.limit {
			a.reachedLimit = true // the next piece of a stream may have the rest of the rune
		}
		return runeToken(r, size)
	}
	if t.size == 0 {
		return token{size: 1, kind: character, r: rune(c)}
	}
	return t
}

// The methods below read a token of one sort. They return the zero token if no such token is at offset i.

func (a *attempt) sequenceAt(i int) token {
	end := i + 2
	width := Invisible
	switch kind := a.at(i + 1); kind {
	case '[': // a control sequence, in which only the final "m" of a style is sure not to move the cursor
		for ' ' <= a.at(end) && a.at(end) <= '?' {
			end++
		}
		if final := a.at(end); final < '@' || final > '~' {
			return token{}
		} else if final != 'm' {
			width = Unknown
		}
		end++
	case ']', 'P', 'X', '^', '_': // a command with a text, such as the address of a link
		for end < a.limit && a.at(end) != escape && (a.at(end) != bell || kind != ']') {
			end++
		}
		if a.at(end) == escape && a.at(end+1) == '\\' {
			end++
		} else if a.at(end) != bell {
			return token{}
		}
		end++
	default:
		for end = i + 1; ' ' <= a.at(end) && a.at(end) <= '/'; {
			end++
		}
		if final := a.at(end); final < '0' || final > '~' {
			return token{}
		}
		end++
	}
	return token{size: end - i, kind: gap, width: width}
}

// backslashesAt takes any number of backslashes for one, since a text may have been quoted several times.
func (a *attempt) backslashesAt(i int) token {
	next := a.skip(i, '\\')
	switch a.at(next) {
	case 'n', 'r', 't':
		return token{size: next + 1 - i, kind: gap, width: Blank}
	case '"', '\'', '/':
		return token{size: next - i, kind: gap, width: Invisible}
	}
	r, end := a.numericEscapeAt(next)
	if r < 0 {
		return token{}
	}
	const firstHigh, firstLow, surrogateBits = 0xd800, 0xdc00, 10
	if r>>surrogateBits == firstHigh>>surrogateBits {
		if low, lowEnd := a.numericEscapeAt(a.skip(end, '\\')); low>>surrogateBits == firstLow>>surrogateBits {
			r, end = 0x10000+(r-firstHigh)<<surrogateBits+(low-firstLow), lowEnd
		}
	}
	return escapedToken(r, end-i)
}

// skip returns the first offset from i on whose byte is not c.
func (a *attempt) skip(i int, c byte) int {
	for a.at(i) == c {
		i++
	}
	return i
}

// numericEscapeAt decodes what follows the backslash of \x41, \u0041 or \U00000041. The rune is -1 for all else.
func (a *attempt) numericEscapeAt(i int) (r rune, end int) {
	switch a.at(i) {
	case 'x':
		end = i + 3
	case 'u':
		end = i + 5
	case 'U':
		end = i + 9
	default:
		return -1, 0
	}
	for i++; i < end; i++ {
		d := digit(a.at(i))
		r = r<<4 | d
		if d >= 16 || r > lastRune {
			return -1, 0
		}
	}
	return r, end
}

// maxEntity is the length of the longest entity, "&CounterClockwiseContourIntegral;".
const maxEntity = 33

func (a *attempt) entityAt(i int) token {
	if a.at(i+1) == '#' {
		return a.numericEntityAt(i)
	}
	hash := rt.Mix(0, '&')
	for end := i + 1; end < i+maxEntity; end++ {
		c := a.at(end)
		if c == ';' {
			return token{size: end + 1 - i, kind: entity, name: hash | nameBit}
		}
		if !isAlphanumeric(c) {
			break
		}
		hash = rt.Mix(hash, uint64(c))
	}
	return token{}
}

func (a *attempt) numericEntityAt(i int) token {
	base, first := rune(10), i+len("&#")
	if a.at(first)|0x20 == 'x' {
		base, first = 16, first+1
	}
	r, end := rune(0), first
	for ; end < i+maxEntity-1 && digit(a.at(end)) < base && r <= lastRune; end++ {
		r = r*base + digit(a.at(end))
	}
	if end == first || a.at(end) != ';' {
		return token{}
	}
	if 0x80 <= r && r <= 0x9f {
		// HTML takes these numbers from Windows-1252, so the pattern lists such entities by name.
		name := [...]byte{'&', '#', '1', '0' + byte(r/10%10), '0' + byte(r%10)}
		return token{size: end + 1 - i, kind: entity, name: NameKey(rt.View(name[:]))}
	}
	return escapedToken(r, end+1-i)
}

func (a *attempt) tagAt(i int) token {
	if a.hasAt(i, "<!--") {
		return a.commentAt(i)
	}
	first := i + 1
	for a.at(first) == '/' || a.at(first) == '!' {
		first++
	}
	hash, end := rt.Mix(0, '<'), first
	for ; isLetter(a.at(end)); end++ {
		hash = rt.Mix(hash, uint64(a.at(end)|0x20))
	}
	if end == first {
		return token{}
	}
	for ; a.at(end) != '>'; end++ {
		switch c := a.at(end); {
		case c == '<' || end >= a.limit:
			return token{}
		case (c == '"' || c == '\'') && a.at(end-1) == '=': // the value of an attribute may hold a ">"
			for end++; end < a.limit && a.at(end) != c; {
				end++
			}
		}
	}
	t := token{size: end + 1 - i, kind: gap, width: Unknown}
	if block := a.Shown.spelling(hash | nameBit); block != nil {
		t.width = block.Width
	}
	return t
}

func (a *attempt) commentAt(i int) token {
	for end := i + len("<!"); !a.hasAt(end, "<!--") && end < a.limit; end++ {
		if a.hasAt(end, "-->") {
			return token{size: end + len("-->") - i, kind: gap, width: Invisible}
		}
	}
	return token{}
}

// hasAt reports whether the text has s at offset i.
func (a *attempt) hasAt(i int, s string) bool {
	for k := range len(s) {
		if a.at(i+k) != s[k] {
			return false
		}
	}
	return true
}

package agent

// A token says that a text has no row. That spares the next read of it, or of
// what is left of it when its front is cut off, a scan or a memo.
type token struct {
	from  uintptr
	place uint64 // which has from in it, and so exposes a copy that was made during a write
	// Hashes of a few words. A string that is too short for a memo has no other guard against package unsafe.
	head, tail uint64
}

var tokens [1 << 10]token

// cycle is the result of collections, from before the first token or memo.
var cycle = &noCycle

var noCycle uint32

func tokenFor(text extent) *token { return &tokens[uint32(text.to)*0x9e3779b1>>22] }

// hashPlace hashes all that has to stay the same for a token to hold. A token for a string
// cannot serve bytes in the same memory, since it takes no account of the calls before it.
func hashPlace(text extent, from Source) uint64 {
	return uint64(text.from)*0x9e3779b97f4a7c15 + uint64(text.to)*0xff51afd7ed558ccd + uint64(from) +
		uint64(state.Stamp)*0xc4ceb9fe1a85ec53 + changes*0x94d049bb133111eb + uint64(*cycle)*0xbf58476d1ce4e5b9
}

const wordLen = 8

func wordAt(s string, offset int) uint64 {
	s = s[offset:][:wordLen]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func hashWords(s string, i, j int) uint64 { return wordAt(s, i)*0x94d049bb133111eb + wordAt(s, j) }

func hashHead(s string) uint64 { return hashWords(s, 0, len(s)/2) }

func hashTail(s string) uint64 { return hashWords(s, len(s)-longString, len(s)-wordLen) }

// hasToken reads s only if that has been done before: its length may be made up.
func hasToken(s string, from Source) bool {
	text := extentOf(s)
	t := tokenFor(text)
	start := t.from
	return t.place == hashPlace(extent{start, text.to}, from) && start <= text.from && t.tail == hashTail(s) &&
		(start < text.from || t.head == hashHead(s))
}

// keepToken takes the hash of s's place from before s was scanned.
func keepToken(s string, place uint64) {
	if text := extentOf(s); cycle == &noCycle {
		cycle = collections()
	} else if !onStack(*hide(&s)) {
		*tokenFor(text) = token{text.from, place, hashHead(s), hashTail(s)}
	}
}

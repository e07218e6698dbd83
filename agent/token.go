package agent

// A token says that a text has no row. That spares the next read of it, or of what is left of it
// when its front is cut off, a scan or a memo. It has hashes of all that a memo is checked against.
type token struct {
	from       uintptr
	place      uint64 // which has from in it, and so exposes a copy that was made during a write
	head, tail uint64
}

var tokens [1 << 10]token

// forgotten counts the memos that have been declared void.
var forgotten uint64

// cycle is the result of collections, from before the first token.
var cycle = &noCycle

var noCycle uint32

func tokenFor(text extent) *token { return &tokens[uint32(text.to)*0x9e3779b1>>22] }

func hashPlace(text extent) uint64 {
	return uint64(text.from)*0x9e3779b97f4a7c15 + uint64(text.to)*0xff51afd7ed558ccd +
		uint64(state.Stamp)*0xc4ceb9fe1a85ec53 + (forgotten<<32|uint64(*cycle))*0xbf58476d1ce4e5b9
}

func hashWords(s string, i, j int) uint64 {
	return wordAt(s, uintptr(i))*0x94d049bb133111eb + wordAt(s, uintptr(j))
}

func hashHead(s string) uint64 { return hashWords(s, 0, len(s)/2) }

func hashTail(s string) uint64 { return hashWords(s, len(s)-longString, len(s)-wordLen) }

// hasToken reads s only if that has been done before: its length may be made up.
func hasToken(s string, from Source) bool {
	text := extentOf(s)
	t := tokenFor(text)
	start := t.from
	return t.place == hashPlace(extent{start, text.to}) && start <= text.from && t.tail == hashTail(s) &&
		(start < text.from || from != Entering && t.head == hashHead(s))
}

// keepToken takes the hash of s's place from before s was scanned.
func keepToken(s string, place uint64) {
	if text := extentOf(s); cycle == &noCycle {
		cycle = collections()
	} else if !onStack(*hide(&s)) {
		*tokenFor(text) = token{text.from, place, hashHead(s), hashTail(s)}
	}
}

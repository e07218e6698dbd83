package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file is the no-match cache. It remembers texts in which the prefilter has found no window,
// so that the next read of such a text needs neither a scan nor a memo. The cache is indexed by the
// address at which a text ends, so an entry also serves a loop that cuts pieces off the text's front.

// MinCachedLen is the length of the shortest text that the no-match cache takes.
const MinCachedLen = 1 << 7

// A noMatchEntry says that one text has no window.
type noMatchEntry struct {
	from uintptr // the address of the text
	key  uint64  // covers from too, and so exposes an entry that a race has torn

	// These are hashes of a few words of the text. They are the only defence
	// against package unsafe for a string that is too short to have a memo.
	head, tail uint64
}

var noMatchCache [1 << 10]noMatchEntry

// gcCycle points to the runtime's count of garbage collections. The agent has no initialiser,
// so gcCycle points to noGCCycle until just before the first cache entry or memo is made.
var gcCycle = &noGCCycle

var noGCCycle uint32

// noMatchSlot returns the place in the cache for a text. The index is the top ten bits of a hash of the text's end.
func noMatchSlot(text extent) *noMatchEntry { return &noMatchCache[uint32(text.to)*0x9e3779b1>>22] }

// NoMatchKey returns a hash of all that must stay the same for an entry about s to be valid.
func NoMatchKey(s string, from Source, stamp uint64) uint64 {
	return noMatchKey(extentOf(s), from, stamp)
}

// noMatchKey includes the source, because an entry for a string takes no account of
// the calls that ran before it was made, and so cannot serve bytes in the same memory.
func noMatchKey(text extent, from Source, stamp uint64) uint64 {
	return uint64(text.from)*0x9e3779b97f4a7c15 + uint64(text.to)*0xff51afd7ed558ccd + uint64(from) +
		stamp*0xc4ceb9fe1a85ec53 + changes*0x94d049bb133111eb + uint64(*gcCycle)*0xbf58476d1ce4e5b9
}

// KnownNoMatch reports whether the cache shows that s has no window. s must have at least [MinCachedLen] bytes.
// It reads s only if a scan has read that memory before, since package unsafe may have made up the length of s.
func KnownNoMatch(s string, from Source, stamp uint64) bool {
	text := extentOf(s)
	entry := noMatchSlot(text)
	start := entry.from
	return entry.key == noMatchKey(extent{start, text.to}, from, stamp) && start <= text.from &&
		entry.tail == hashTail(s) && (start < text.from || entry.head == hashHead(s))
}

// RememberNoMatch records that s has no window. The key must be a result of [NoMatchKey] from
// before s was scanned, so that a write during the scan makes the entry invalid.
func RememberNoMatch(s string, key uint64) {
	text := extentOf(s)
	if gcCycle == &noGCCycle {
		gcCycle = rt.GCCycle() // the key was made without the true count, and so is of no use
	} else if !rt.OnStack(*rt.Hide(&s)) { // a stack's memory is reused without notice
		*noMatchSlot(text) = noMatchEntry{from: text.from, key: key, head: hashHead(s), tail: hashTail(s)}
	}
}

// hashHead returns the [noMatchEntry.head] of s.
func hashHead(s string) uint64 { return hashWords(s, 0, len(s)/2) }

// hashTail returns the [noMatchEntry.tail] of s. Cutting pieces off the front of s does not change it.
func hashTail(s string) uint64 { return hashWords(s, len(s)-MinCachedLen, len(s)-wordLen) }

// hashWords hashes the two words of s at the offsets i and j.
func hashWords(s string, i, j int) uint64 { return wordAt(s, i)*0x94d049bb133111eb + wordAt(s, j) }

const wordLen = 8

// wordAt returns the little-endian word at an offset of s. The compiler makes one load of it.
func wordAt(s string, offset int) uint64 {
	s = s[offset:][:wordLen]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

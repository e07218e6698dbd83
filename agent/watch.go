package agent

import "unsafe"

// LongText is the length from which a text has a [memo], and is not scanned in full at each read.
const LongText = 1 << 10

// longString is the length from which a string has a token.
const longString = 1 << 7

//go:noinline
func watchText(site uint64, from Source, s string) nothing {
	if len(s) >= vectorLen || !readable(s) || !state.Shortcuts.Sieve.misses(s) {
		passOver(site, from, s)
	}
	return nothing{}
}

// passOver reports s if it matches. It returns true if no part of s can.
//
//go:noinline
func passOver(site uint64, from Source, s string) bool {
	switch c := &state.Shortcuts; {
	case !readable(s):
	case len(s) >= LongText:
		if from < Entering && hasToken(s, from) {
			return true
		}
	case len(s) >= vectorLen && c.lacksRare(s):
		return true
	case len(s) >= longString && from == HeldString:
		if place := hashPlace(extentOf(s), from); hasToken(s, from) {
			return true
		} else if c.Sieve.find(s) < 0 {
			keepToken(s, place)
			return true
		}
	case c.Sieve.find(s) < 0:
		return true
	}
	return watchClosely(site, from, s)
}

// watchClosely is apart, since to take the address of s would slow all of its caller.
//
//go:noinline
func watchClosely(site uint64, from Source, s string) (sifted bool) {
	return watch(site, from, unsafe.Slice(hide(&s), 1), 0)
}

//go:noinline
func watchParts(site uint64, parts []string) nothing {
	watch(site, Made, *hide(&parts), 0)
	return nothing{}
}

//go:noinline
func watchGrown(site uint64, buffer string, old int) nothing {
	if uint(old) >= uint(len(buffer)) {
		return nothing{}
	}
	logWrite(address(buffer)+uintptr(old), address(buffer)+uintptr(len(buffer)))
	if len(buffer) >= shortest && (!readable(buffer) || state.Shortcuts.Ending.passesPast(buffer[:old], buffer[old:])) {
		parts := [...]string{buffer}
		watch(site, Made, hide(&parts)[:], old)
	}
	return nothing{}
}

//go:noinline
func watchBoxed(site uint64, v any) nothing {
	if text, from, ok := unbox(v); ok {
		look(site, from, text)
	}
	return nothing{}
}

// watchConstants reports each of the n sites from first on that matches.
//
//go:noinline
func watchConstants(first, n uint64) nothing {
	for site := first; ; site++ {
		search := state.Search
		next, ok := nextConstant(site)
		if !ok || next >= first+n {
			return nothing{}
		}
		site = next
		reportSite(Hit{Search: search, Site: site})
	}
}

// watch reports the concatenation of parts if it has a match that ends past seam.
func watch(site uint64, from Source, parts []string, seam int) (sifted bool) {
	v := join(parts)
	if v.len < int(state.Matcher.MinLen) {
		return false
	}
	if from == Entering && v.len >= LongText { // the mark after the call comes too late for its result
		noteCall(uint8(site))
	}
	g := guard{was: panicOnFault(true)}
	defer g.end()
	// The debugger may replace the query at any instruction. A verdict that
	// straddles two searches is void, so it is made again.
	for search := state.Search; search != 0; search = state.Search {
		end := judge(&v, from, seam)
		sifted = end == noRow
		if end >= 0 && reportSite(Hit{Search: search, Site: site, End: uint64(end), Parts: parts, Seam: uint64(seam)}) || search == state.Search {
			break
		}
	}
	g.passed = true
	return sifted
}

// noRow takes the place of the end of a match, if not even the sieve has found anything.
const noRow = -2

// judge returns where a match in v ends, or less than zero.
func judge(v *value, from Source, seam int) int {
	if noteReadable(v.first); state.Shortcuts.On && seam == 0 {
		if len(v.rest) == 0 && from != Made && v.len >= LongText {
			return recall(v.first, from)
		} else if !state.Shortcuts.Sieve.passesParts(v) {
			return noRow
		}
	}
	return state.Matcher.findPast(v, &state.Shortcuts, seam, int(state.Reach))
}

// hide returns p, in a way that the compiler does not follow. It would otherwise take a
// value for changed by the runtime's search, and copy the bytes of a []byte(s).
//
//go:nosplit
func hide[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

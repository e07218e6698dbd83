package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has what a probe calls once its text has passed the gate. The work is divided
// among small functions, so that the most common texts leave early and need the smallest frames.

// scanText reports s if it matches.
//
//go:noinline
func scanText(site uint64, from matcher.Source, s string) nothing {
	if len(s) < matcher.VectorLen && readable(s) {
		if q := &state.Query; q.Shortcuts.AsShown {
			if q.Matcher.Shown.AtAnchor.QuicklyLacks(s) {
				return nothing{}
			}
		} else if q.Shortcuts.Prefilter.QuicklyRejects(s) {
			return nothing{}
		}
	}
	scanWithShortcuts(site, from, s)
	return nothing{}
}

// scanWithShortcuts reports s if it matches. It returns true if it has shown that no substring of s can match.
//
//go:noinline
func scanWithShortcuts(site uint64, from matcher.Source, s string) (ruledOut bool) {
	switch c := &state.Query.Shortcuts; {
	case !readable(s): // the shortcuts run without a guard
	case len(s) >= matcher.LongText:
		// The cache serves only a text that the program already had.
		if from < matcher.ExternalResult && matcher.KnownNoMatch(s, from, uint64(state.Stamp)) {
			return true
		}
	case len(s) >= matcher.VectorLen && c.LacksRare(s):
		return true
	case len(s) >= matcher.MinCachedLen && from == matcher.ExistingString:
		stamp := uint64(state.Stamp)
		key := matcher.NoMatchKey(s, from, stamp)
		if matcher.KnownNoMatch(s, from, stamp) {
			return true
		}
		if state.Query.RulesOut(s, state.Search) {
			matcher.RememberNoMatch(s, key)
			return true
		}
	case state.Query.RulesOut(s, state.Search):
		return true
	}
	return scanOnePart(site, from, s)
}

// scanOnePart is a function of its own, because taking the address of s would slow all of its caller.
//
//go:noinline
func scanOnePart(site uint64, from matcher.Source, s string) (ruledOut bool) {
	return scanGuarded(site, from, unsafe.Slice(rt.Hide(&s), 1), 0)
}

// scanParts reports the concatenation of parts if it matches.
//
//go:noinline
func scanParts(site uint64, parts []string) nothing {
	scanGuarded(site, matcher.FreshCopy, *rt.Hide(&parts), 0)
	return nothing{}
}

// scanGrown logs the write of buffer[oldLen:], and reports a match that ends there.
//
//go:noinline
func scanGrown(site uint64, buffer string, oldLen int) nothing {
	if uint(oldLen) >= uint(len(buffer)) {
		return nothing{}
	}
	matcher.LogWrite(rt.Address(buffer)+uintptr(oldLen), rt.Address(buffer)+uintptr(len(buffer)), state.Search)
	if len(buffer) >= shortest &&
		(!readable(buffer) || state.Query.MayComplete(buffer[:oldLen], buffer[oldLen:])) {
		parts := [...]string{buffer}
		scanGuarded(site, matcher.FreshCopy, rt.Hide(&parts)[:], oldLen)
	}
	return nothing{}
}

// scanBoxed reports the text in v, if v holds a text that matches.
//
//go:noinline
func scanBoxed(site uint64, v any) nothing {
	if text, from, ok := unbox(v); ok {
		gateText(site, from, text)
	}
	return nothing{}
}

// reportConstants reports each matching constant among the n sites that start at first.
//
//go:noinline
func reportConstants(first, n uint64) nothing {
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

// scanGuarded reports the concatenation of parts if it has a match that ends past
// the offset seam. It returns true if it has shown that no substring can match.
func scanGuarded(site uint64, from matcher.Source, parts []string, seam int) (ruledOut bool) {
	v := matcher.Join(parts)
	if v.Len < int(state.Query.Matcher.MinLen) {
		return false
	}
	if from == matcher.ExternalResult && v.Len >= matcher.LongText {
		// The call's own MayHaveWritten runs only after this probe of its result.
		matcher.NoteCall(uint8(site))
	}
	g := rt.StartGuard()
	defer g.End()
	// The debugger may replace the query at any instruction. The result of
	// a scan that spans two searches means nothing, so the scan is repeated.
	for search := state.Search; search != 0; search = state.Search {
		noteReadable(v.First)
		end := state.Query.FindInValue(&v, from, seam, search, uint64(state.Stamp))
		ruledOut = end == matcher.NoWindow
		taken := false
		if end >= 0 {
			taken = reportSite(Hit{Search: search, Site: site, End: uint64(end), Parts: parts, Seam: uint64(seam)})
		}
		if taken || search == state.Search {
			break
		}
	}
	g.Finished = true
	return ruledOut
}

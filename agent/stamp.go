package agent

import "github.com/rtsearch/rtsearch/agent/matcher"

// This file has the probes of a string variable that is read many times, as in a loop over its bytes.

// A NoMatchStamp is a variable that the rewriter adds beside one of the program's string variables.
// While it equals [State.Stamp], no substring of the string can match, and the string's probes do nothing.
type NoMatchStamp uint64

// invalidateCaches forgets which texts had no match, because the text that has just matched may be copied
// into one of them. It leaves the stamp's low half alone, which changes only when a search is turned on.
func invalidateCaches() { state.Stamp += 1 << 32 }

// Once probes s, which is the value of the variable that stamp belongs to.
func Once(site uint64, stamp *NoMatchStamp, s string) string {
	inlineCostSink[0] = gateOnce(site, stamp, s)
	return s
}

// Part probes s, which is a substring of the variable that stamp belongs to.
func Part(site uint64, stamp *NoMatchStamp, s string) string {
	inlineCostSink[0] = gatePart(site, stamp, s)
	return s
}

// NamedOnce is like [Once], for a named string type or a type parameter.
func NamedOnce[S ~string](site uint64, stamp *NoMatchStamp, s S) S {
	return S(Once(site, stamp, string(s)))
}

// NamedPart is like [Part], for a named string type or a type parameter.
func NamedPart[S ~string](site uint64, stamp *NoMatchStamp, s S) S {
	return S(Part(site, stamp, string(s)))
}

// Indexed is like [Once], for a variable of a type parameter that is indexed or measured.
// It does nothing unless the type argument is a string.
func Indexed[T any](site uint64, stamp *NoMatchStamp, x T) T {
	if stamp.stale() {
		onceBoxed(site, stamp, x)
	}
	return x
}

// stale reports whether the variable that stamp belongs to has to be scanned.
func (stamp *NoMatchStamp) stale() bool { return *stamp != state.Stamp }

// onceBoxed exists because the generic [Indexed] cannot use inlineCostSink.
func onceBoxed(site uint64, stamp *NoMatchStamp, x any) {
	inlineCostSink[0] = scanBoxedAndStamp(site, stamp, x)
}

// These gates test the stamp before the length, so that a loop costs no more in a search than with no search.

func gateOnce(site uint64, stamp *NoMatchStamp, s string) nothing {
	if *stamp != state.Stamp && len(s) >= shortest {
		inlineCostSink[0] = scanAndStamp(stamp, site, s)
	}
	return nothing{}
}

func gatePart(site uint64, stamp *NoMatchStamp, s string) nothing {
	if *stamp != state.Stamp && len(s) >= shortest {
		inlineCostSink[0] = scanText(site, matcher.ExistingString, s)
	}
	return nothing{}
}

// scanAndStamp reports s if it matches, and renews the stamp if no substring of s can match.
//
//go:noinline
func scanAndStamp(stamp *NoMatchStamp, site uint64, s string) nothing {
	current := state.Stamp // from before the scan, during which the query may be replaced
	ruledOut := false
	if q := &state.Query; len(s) < matcher.VectorLen && readable(s) { // as in scanText
		if q.Shortcuts.AsShown {
			ruledOut = q.Matcher.Shown.AtAnchor.QuicklyLacks(s)
		} else {
			ruledOut = q.Shortcuts.Prefilter.QuicklyRejects(s)
		}
	}
	if !ruledOut {
		ruledOut = scanWithShortcuts(site, matcher.ExistingString, s)
	}
	if ruledOut {
		*stamp = current
	}
	return nothing{}
}

// scanBoxedAndStamp is like scanAndStamp, for the string in x. If x holds
// no string that is long enough to match, it only renews the stamp.
//
//go:noinline
func scanBoxedAndStamp(site uint64, stamp *NoMatchStamp, x any) nothing {
	current := state.Stamp
	if text, from, ok := unbox(x); ok && from == matcher.ExistingString && len(text) >= shortest {
		return scanAndStamp(stamp, site, text)
	}
	*stamp = current
	return nothing{}
}

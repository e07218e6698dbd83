package agent

import "github.com/rtsearch/rtsearch/agent/matcher"

// A gate is the one comparison that a probe makes before it calls anything.
// With no search, that comparison is all that the probe costs.

// inlineCostSink keeps a probe from using up the inlining budget of the function that it stands in.
// The build tells the compiler that this variable belongs to cmd/cover, and the inliner charges
// nothing for a statement that stores in such a variable, whatever the statement calls.
//
// That works only for code that is compiled in this package. A generic function
// is compiled in the package that instantiates it, and so must not use the variable.
var inlineCostSink [1]nothing

// nothing is the result of a function whose call is to be stored in inlineCostSink. Storing it needs no code.
type nothing = struct{}

// noSearch is the value of shortest when there is no search. No text is that long.
const noSearch = int(^uint(0) >> 1)

// shortest is the length of the shortest text that can match. It is not a field of
// the state, because the state must start as all zeros to take no room in the binary.
var shortest = noSearch

// Searching reports whether a search is on. A hook asks that first, so that it costs little otherwise.
func Searching() bool { return state.Search != 0 }

// SearchingCalls reports whether a search is on that external calls can match. See [Hook.ExternalCall].
func SearchingCalls() bool { return state.ExternalCalls && Searching() }

// Each gate is small enough to be inlined even into a very large function, where the inliner's budget is lower.

func gateText(site uint64, from matcher.Source, s string) nothing {
	if len(s) >= shortest {
		inlineCostSink[0] = scanText(site, from, s)
	}
	return nothing{}
}

func gateParts(site uint64, parts []string) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanParts(site, parts)
	}
	return nothing{}
}

func gateBoxed(site uint64, v any) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanBoxed(site, v)
	}
	return nothing{}
}

func gateGrown(site uint64, buffer string, oldLen int) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = scanGrown(site, buffer, oldLen)
	}
	return nothing{}
}

func gateConstants(first, n uint64) nothing {
	if state.Blocks[first>>blockShift%numBlocks] {
		inlineCostSink[0] = reportConstants(first, n)
	}
	return nothing{}
}

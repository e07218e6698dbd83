package agent

import (
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A State is all that a debugger tells the probes. It holds no pointers, so the
// garbage collector ignores it and its unused pages cost no memory.
type State struct {
	// Debugger is a number that the debugger has chosen, or zero if there has been no debugger.
	// If the debugger finds another number here, the process has called exec.
	Debugger uint64
	// Search is the number of the current search, or zero if there is no search.
	Search uint64
	// Constants holds the constant sites that match. rtsearch judges them when it sets the query.
	Constants rt.SortedSet
	// Muted holds the sites whose matches are not wanted.
	Muted rt.SortedSet
	// Query is what to search for.
	Query matcher.CompiledQuery
	// Stamp is zero if there is no search. Otherwise it changes each time that
	// the debugger turns a search on, even the same search again, and at each match. See [NoMatchStamp].
	Stamp NoMatchStamp
	// Blocks holds the blocks of the sites in Constants, so that the probes of most packages need not search that set.
	Blocks Blocks
	// ExternalCalls says that the text of an external call can match, and not only the expressions that it is made of.
	ExternalCalls bool
	// Repeats holds the matches that are only counted.
	Repeats Repeats
	// TracePath names the file in which matches are counted, if the debugger is not to stop at them.
	TracePath TracePath
}

// MaxSites is the capacity of [State.Constants] and of [State.Muted].
const MaxSites = rt.MaxSetLen

// state is the program's one State. The debugger finds it by its name.
var state State

// Blocks is a set of blocks of sites. All sites of a package are in one block, which other packages may share.
type Blocks [numBlocks]bool

const (
	numBlocks  = 1 << 12
	blockShift = rt.SiteIndexBits
)

// Add adds the block of a site to b.
func (b *Blocks) Add(site uint64) { b[site>>blockShift%numBlocks] = true }

// Keep makes the linker keep the site table and the trap, even in a program that has no probe.
// The build adds a call of it to every main package.
//
//go:noinline
func Keep() int {
	// The table is never empty in a probed binary, but the compiler cannot know that.
	// So the probe never runs, and yet it refers to all that a probe needs.
	if rt.SiteTable == "" {
		String(0, rt.SiteTable)
	}
	return 0
}

// Debugged reports whether a debugger has taken charge of the program.
func Debugged() bool { return state.Debugger != 0 }

// EndSearch turns off a search whose debugger has died. The runtime calls it from a signal handler.
func EndSearch() {
	shortest = noSearch
	state.Search, state.Stamp = 0, 0
	state.Constants.Len = 0
	clear(state.Blocks[:])
}

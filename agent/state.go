package agent

// State is all that a debugger tells the probes. It holds no pointers, so the
// garbage collector ignores it and its unused pages cost no memory.
type State struct {
	// Debugger is a mark of the debugger's own. If it is gone, the process runs another program.
	Debugger uint64
	// Search numbers the current search. It is zero when there is none.
	Search uint64
	// Constants are the constant sites that match. They are judged once, when
	// the query is set.
	Constants SiteSet
	// Muted are the sites whose matches are not wanted.
	Muted   SiteSet
	Matcher Matcher
	// Reach is how far before a piece of a stream a match that ends in it can start.
	Reach uint64

	Shortcuts Shortcuts
	// Stamp is zero with no search. Otherwise it is new each time that one is armed, and after each match.
	Stamp Verdict
	// Blocks has those of Constants, so that the probes of other packages need not search them.
	Blocks Blocks
	// Commands says that a [Command] can match, and not only the expressions that it is made of.
	Commands bool
}

var state State

// table is the program's encoded site table. The linker sets it.
var table string

// Keep makes the linker keep the table and the trap in a program that has no
// probe. Every main package calls it.
//
//go:noinline
func Keep() int {
	if table == "" {
		String(0, table)
	}
	return 0
}

// Blocks says which blocks of sites hold one of some set. Several packages may share a block.
type Blocks [numBlocks]bool

const (
	numBlocks  = 1 << 12
	blockShift = 24 // the ids of a package's sites differ only below this bit
)

// Add adds the block of a site.
func (b *Blocks) Add(site uint64) { b[site>>blockShift%numBlocks] = true }

// MaxSites is the capacity of a [SiteSet].
const MaxSites = 1 << 20

// A SiteSet is a sorted list of site ids.
type SiteSet struct {
	Len uint64
	IDs [MaxSites]uint64
}

// ceiling returns the least member that is not below id.
func (s *SiteSet) ceiling(id uint64) (member uint64, ok bool) {
	i := s.rank(id)
	return s.IDs[i%MaxSites], i < s.Len
}

// rank returns how many members are below id.
func (s *SiteSet) rank(id uint64) uint64 {
	lo, hi := uint64(0), s.Len
	for lo < hi {
		if mid := (lo + hi) / 2; s.IDs[mid%MaxSites] < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func (s *SiteSet) has(id uint64) bool {
	member, ok := s.ceiling(id)
	return ok && member == id
}

// A PatchJournal is where a debugger that has attached notes its changes to the program
// before it makes them. If the debugger is killed, the runtime's signal handler undoes them.
type PatchJournal struct {
	// Watcher is the id of a process that sends SIGURG when the debugger has died.
	Watcher uint64
	// A thread that takes a single step has StepMask as its mask of signals, in the place of Mask.
	StepMask, Mask uint64
	// Len counts the patches. None is ever removed, since a thread may be about to report it.
	Len     uint64
	Patches [MaxPatches]Patch
}

// MaxPatches is how many different addresses can have a breakpoint in the life of a program.
const MaxPatches = 1 << 18

// A Patch is a place that has or has had a breakpoint.
type Patch struct {
	Address  uint64
	Original [8]byte // starts with the code that the breakpoint covers
}

// Journal is empty unless a debugger has attached.
var Journal PatchJournal

// Has reports whether an address has ever had a breakpoint.
func (j *PatchJournal) Has(address uintptr) bool {
	for i := range j.Len {
		if j.Patches[i].Address == uint64(address) {
			return true
		}
	}
	return false
}

// EndSearch turns off a search that has lost its debugger. It is called from a signal handler.
func EndSearch() {
	shortest = idle
	state.Search, state.Stamp = 0, 0
	state.Constants.Len = 0
	clear(state.Blocks[:])
}

package agent

// A PatchJournal is where a debugger that has attached notes its changes to the program
// before it makes them. If the debugger is killed, the runtime's signal handler undoes them.
type PatchJournal struct {
	// Watcher is the id of a process that sends SIGURG when the debugger has died.
	Watcher uint64
	// While a thread takes a single step, its signal mask is StepMask. Mask is the mask to restore afterwards.
	StepMask, Mask uint64
	// Len counts the patches. No patch is ever removed, since a thread may be about to report its breakpoint.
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

// Journal is the program's journal. It is empty unless a debugger has attached.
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

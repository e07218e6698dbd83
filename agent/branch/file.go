// Package branch records the outcomes and the operands of a program's conditions, for rtsearch explain.
// The probes in probe.go write to a [File], which rtsearch reads when the program has ended.
//
// It is a part of the agent, and is linked only into a build that has probes on conditions.
// It is part of rtsearch's implementation, and not for import by other modules.
package branch

import "github.com/rtsearch/rtsearch/agent/rt"

// FileVariable is the environment variable that holds the path of a [File].
const FileVariable = "RTSEARCH_LOGBOOK"

// QuitEventPrefix starts the name of an event object on Windows, which ends with the id of a process.
// When rtsearch sets the event, the process prints its stacks and exits, as it would at SIGQUIT.
const QuitEventPrefix = `Local\rtsearch-quit-`

// FileMagic starts a [File]. Its last byte is the version of the layout.
const FileMagic = "rtsearch.logbk/1"

// The capacities of a [File].
const (
	MaxBranches = 1 << 14 // conditions in a file
	MaxSamples  = 8       // samples of one condition
	MaxOperand  = 32      // bytes that are kept of a text
)

// A File holds the conditions that a program has evaluated. The program
// and rtsearch have both mapped it into memory, so it outlasts a crash.
type File struct {
	Magic   [len(FileMagic)]byte
	Program uint64 // a hash of the site table of the process that joined first
	Latest  uint64 // the id of the condition that was evaluated last
	Len     uint64 // how many elements of Branches have been handed out; it can exceed MaxBranches
	// Branches is in the order of first evaluation. A condition can have several
	// elements, if goroutines have raced or several processes have evaluated it.
	Branches [MaxBranches]Branch
}

// A Branch counts the outcomes of one condition.
type Branch struct {
	ID     uint64
	Counts [2]uint64 // how often the condition was false, and how often true
	// Samples holds the first evaluations, except that its last element holds the latest evaluation.
	Samples [MaxSamples]Sample
}

// A Sample holds the two operands of one evaluation.
type Sample struct {
	Numbers [2]int64 // the operands if they are integers, or their lengths if they are texts
	Texts   [2][MaxOperand]byte
}

var (
	// joined is the file that this process writes to, or nil.
	joined *File
	// positions is a hash table with linear probing. It maps the id of a condition
	// to one more than its index in [File.Branches]. Zero marks a free element.
	positions [2 * MaxBranches]uint16
)

// Join starts to record in f, unless f belongs to another binary.
// The runtime calls it before any other package is initialised.
func Join(f *File) {
	// Hashing all of a large table would take longer than most runs.
	table := rt.SiteTable
	hash := rt.MixString(uint64(len(table)), table[:min(len(table), 1<<10)]) | 1
	rt.CompareAndSwap(&f.Program, 0, hash)
	if f.Program == hash {
		joined = f
	}
}

// count counts an outcome of a condition, and returns the place for its operands. It returns
// nil if this process has no file, or if the file is full. Goroutines that race can lose a count.
//
//go:noinline
func count(id uint64, outcome bool) *Sample {
	f := joined
	if f == nil {
		return nil
	}
	f.Latest = id
	for i := rt.Mix(0, id); ; i++ {
		position := &positions[i%uint64(len(positions))]
		if *position == 0 {
			next := rt.AtomicAdd(&f.Len, 1)
			if next > MaxBranches {
				return nil
			}
			b := &f.Branches[next-1]
			b.ID = id
			b.Counts = [2]uint64{}
			*position = uint16(next)
		}
		if b := &f.Branches[(*position-1)%MaxBranches]; b.ID == id {
			sample := &b.Samples[min(b.Counts[0]+b.Counts[1], MaxSamples-1)]
			if outcome {
				b.Counts[1]++
			} else {
				b.Counts[0]++
			}
			return sample
		}
	}
}

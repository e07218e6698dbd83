package agent

// LogbookVariable is the environment variable that names the file of a [Logbook].
const LogbookVariable = "RTSEARCH_LOGBOOK"

// LogbookMagic starts a [Logbook]. Its last byte is the version of the layout.
const LogbookMagic = "rtsearch.logbk/1"

// The capacities of a [Logbook].
const (
	MaxBranches = 1 << 14
	MaxSamples  = 8
	MaxOperand  = 32
)

// A Logbook is a file that a program and its runner have mapped. It holds
// the branches that the program has evaluated, and so outlasts a crash.
type Logbook struct {
	Magic    [len(LogbookMagic)]byte
	Program  uint64 // the hash of the table of the process that joined first
	Latest   uint64 // the id of the branch that was evaluated last
	Len      uint64
	Branches [MaxBranches]Branch // in the order of their first evaluation; one may be there twice
}

// A Branch counts the outcomes of one condition.
type Branch struct {
	ID      uint64
	Counts  [2]uint64          // of false and of true
	Samples [MaxSamples]Sample // the first evaluations, but for the last one, which is the latest
}

// A Sample is the operands of one evaluation.
type Sample struct {
	Numbers [2]int64 // or the lengths of texts
	Texts   [2][MaxOperand]byte
}

var (
	logbook *Logbook
	// pages is a hash table. It holds one more than the place of each branch in the logbook.
	pages [2 * MaxBranches]uint16
)

// JoinLogbook starts to record, unless the logbook is that of another binary. The runtime calls it before any initialiser.
func JoinLogbook(l *Logbook) {
	// To hash all of a large table would take longer than most runs.
	if hash := mixText(uint64(len(table)), table[:min(len(table), 1<<10)]) | 1; swap(&l.Program, 0, hash) || l.Program == hash {
		logbook = l
	}
}

// note counts an outcome, and returns room for its operands, or nil. Goroutines that race lose a count at worst.
//
//go:noinline
func note(id uint64, outcome bool) *Sample {
	l := logbook
	if l == nil {
		return nil
	}
	l.Latest = id
	for i := mix(0, id); ; i++ {
		page := &pages[i%uint64(len(pages))]
		if *page == 0 {
			next := add(&l.Len, 1)
			if next > MaxBranches {
				return nil
			}
			b := &l.Branches[next-1]
			b.ID, b.Counts, *page = id, [2]uint64{}, uint16(next)
		}
		if b := &l.Branches[(*page-1)%MaxBranches]; b.ID == id {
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

package agent

// LedgerVariable is the environment variable that names the file of a [Ledger].
const LedgerVariable = "RTSEARCH_LEDGER"

// LedgerMagic starts a [Ledger]. Its last byte is the version of the layout.
const LedgerMagic = "rtsearch.ledger2"

// The capacities of a [Ledger].
const (
	MaxUnits   = 1 << 13
	MaxTests   = 1 << 20
	LedgerHeap = 1 << 30
)

// A Ledger is a file that a test binary and its runner have mapped. It holds what
// each test has done so far, and so outlasts a crash. Unused pages take no room.
type Ledger struct {
	Magic   [len(LedgerMagic)]byte
	Units   [2 * MaxUnits]Unit
	RowSize uint64           // of [Test.Reached], in bytes
	Skipped SiteSet          // the [NameKey] of a test, for each time that it is not to run
	Spent   [MaxSites]uint64 // for the first of equal keys, how often it has been asked for
	Hasty   bool             // no test is to begin once one has failed, and no command is wanted

	Program  uint64 // the hash of the table of the process that joined first
	Used     uint64 // how much of Heap has been handed out
	Lost     uint64 // how many tests and commands there was no room for
	Changes  uint64 // how often a test has begun, waited or ended
	Commands uint64 // one more than the place in Heap of the last [Command]
	Culprit  uint64 // the test whose goroutine has ended the process, or [Deadlock]
	Exited   uint64 // not zero if that was by os.Exit
	Failures uint64 // how many tests have failed
	Replaced uint64 // how many commands a mutant has replaced

	LastTest uint64
	Tests    [MaxTests]Test // the first stands for the code outside any test
	Heap     [LedgerHeap]byte
}

// Deadlock stands for no test, when the runtime has found all goroutines asleep.
const Deadlock = MaxTests

// A Unit is a package in scope.
type Unit struct {
	First  uint64 // the id of its first site; zero for a free place
	Offset uint64 // of its statements in [Test.Reached], in bytes
}

// A Test is one run of a test, a subtest or an example.
type Test struct {
	Name      Span
	Reached   Span // a bit for each statement
	Parent    uint64
	Goroutine uint64
	Phase     uint64
	Began     int64 // by the clock of the process, in nanoseconds
	Ended     int64
	Sleep     int64 // the length of the latest sleep or timer of its own goroutine
	// Running holds the number of its subtests that are running, and
	// above [countBits] their sum. If there is one, that is which.
	Running uint64
}

const countBits = 24

// The phases of a [Test], after the first.
const (
	TestRunning = iota + 1
	TestWaiting // for its turn among the parallel ones
	TestPassed
	TestFailed
	TestSkipped
)

// Busy reports whether any subtest of t is running.
func (t *Test) Busy() bool { return t.Running != 0 }

// NameKey hashes the name of a test.
func NameKey(name string) uint64 { return mixText(0, name) }

// Unit returns the place of a package in l, which is free if it is not there yet.
func (l *Ledger) Unit(first uint64) *Unit {
	for i := first >> blockShift; ; i++ {
		if u := &l.Units[i%uint64(len(l.Units))]; u.First == first || u.First == 0 {
			return u
		}
	}
}

// Credited returns the test that the goroutines of a test work for: itself, or if it
// has just one running subtest, that one. So a server of any kind serves its client.
func (l *Ledger) Credited(test uint64) uint64 {
	for {
		running := l.Tests[test%MaxTests].Running
		if running%(1<<countBits) != 1 || running>>countBits <= test {
			return test % MaxTests
		}
		test = running >> countBits
	}
}

// Allocate returns room in the heap, or an empty span.
func (l *Ledger) Allocate(size uintptr) Span { return allocate(&l.Used, LedgerHeap, size) }

// Entries returns the values in a span; none if that lies outside the heap.
func Entries[T any](l *Ledger, s Span) []T { return values[T](l.Heap[:], s) }

func (l *Ledger) store(text string) Span { return keep(l.Heap[:], &l.Used, text) }

// recorder is this process's part in a run of tests.
var recorder struct {
	ledger *Ledger // nil unless it has joined
	guest  bool    // a test has started it, so it works for that one and has none of its own
}

// Recording lets a hook cost little when no tests are recorded.
func Recording() bool { return recorder.ledger != nil }

// JoinLedger starts to record. The runtime calls it before any initialiser. It returns where
// to note the test whose goroutine crashes, or nil if the ledger is that of another binary.
func JoinLedger(l *Ledger) (culprit *uint64) {
	hash := mixText(0, table) | 1
	switch {
	case swap(&l.Program, 0, hash):
		l.Tests[0].Goroutine, l.Tests[0].Reached = goroutine(), l.Allocate(uintptr(l.RowSize))
		culprit = &l.Culprit
	case l.Program == hash:
		recorder.guest, culprit = true, &ignored
	default:
		return nil
	}
	recorder.ledger = l
	direct(l, 0)
	ownBadge().row = Rows[0]
	return culprit
}

var ignored uint64

package cover

import "github.com/rtsearch/rtsearch/agent/rt"

// FileVariable is the environment variable that holds the path of a [File].
const FileVariable = "RTSEARCH_LEDGER"

// FileMagic starts a [File]. Its last byte is the version of the layout.
const FileMagic = "rtsearch.ledger2"

// The capacities of a [File].
const (
	MaxPackages = 1 << 13
	MaxTests    = 1 << 20
	HeapSize    = 1 << 30
)

// A File holds what each test of one run has done so far. The test binary and rtsearch
// have both mapped it into memory, so it outlasts a crash. Unused pages take no room.
type File struct {
	// rtsearch fills in these fields before the run.
	Magic      [len(FileMagic)]byte
	Packages   [2 * MaxPackages]Package // a hash table; see [File.Package]
	BitmapSize uint64                   // the size of each [Test.Reached], in bytes
	// Skipped holds the [NameKey] of a test once for each time that the test is to be skipped.
	Skipped rt.SortedSet
	// SkipsUsed counts how often a test of Skipped has been about to run, at the index of its first key.
	SkipsUsed [rt.MaxSetLen]uint64
	// FailFast says that no test is to begin after a test has failed, and that external calls are not wanted.
	FailFast bool

	Program  uint64 // a hash of the site table of the process that joined first
	Used     uint64 // how many bytes of Heap have been handed out
	Lost     uint64 // how many tests and external calls there was no room for
	Changes  uint64 // how often a test has changed its phase
	LastCall uint64 // one more than the offset in Heap of the latest [ExternalCall], or zero
	Culprit  uint64 // the test whose goroutine has ended the process, or [Deadlock]
	Exited   uint64 // not zero if the culprit has called os.Exit
	Failures uint64 // how many tests have failed
	Replaced uint64 // how many texts of SQL a mutant has replaced

	LastTest uint64         // the highest index in Tests that has been handed out
	Tests    [MaxTests]Test // element 0 stands for the code outside any test
	Heap     [HeapSize]byte
}

// Deadlock is the [File.Culprit] of a process in which the runtime has found all goroutines asleep.
const Deadlock = MaxTests

// A Package says where the statements of a package in scope are in each [Test.Reached].
type Package struct {
	First  uint64 // the id of the package's first site; zero for a free element
	Offset uint64 // in bytes
}

// A Test is one run of a test, a subtest or an example.
type Test struct {
	Name      rt.Span
	Reached   rt.Span // a bitmap with a bit for each statement
	Parent    uint64  // an index in [File.Tests]
	Goroutine uint64  // the id of the goroutine that runs the test's function
	Phase     uint64
	Began     int64 // in nanoseconds since 1970
	Ended     int64
	Sleep     int64 // the duration of the latest sleep or timer of Goroutine, in nanoseconds
	// Running holds, in its low countBits bits, how many subtests are running. The higher bits
	// hold the sum of their indexes, which identifies the subtest when just one is running.
	Running uint64
}

// countBits is how many bits of [Test.Running] hold the number of subtests.
const countBits = 24

// The values of [Test.Phase]. It is zero until the test has begun.
const (
	TestRunning = iota + 1
	TestWaiting // it has called Parallel, and waits for its turn
	TestPassed
	TestFailed
	TestSkipped
)

// HasRunningSubtest reports whether any subtest of t is running.
func (t *Test) HasRunningSubtest() bool { return t.Running != 0 }

// NameKey returns the hash that stands for the full name of a test in [File.Skipped].
func NameKey(name string) uint64 { return rt.MixString(0, name) }

// Package returns the element of f.Packages for the package with the
// given first site. It returns a free element if f lacks the package.
func (f *File) Package(first uint64) *Package {
	for i := first >> rt.SiteIndexBits; ; i++ {
		if p := &f.Packages[i%uint64(len(f.Packages))]; p.First == first || p.First == 0 {
			return p
		}
	}
}

// Credited returns the test that gets the credit for what the goroutines of a test do. That is the
// test itself, unless exactly one of its subtests is running. So a server that a test
// has started works for the subtest that is using it.
func (f *File) Credited(test uint64) uint64 {
	for {
		running := f.Tests[test%MaxTests].Running
		if running%(1<<countBits) != 1 || running>>countBits <= test {
			return test % MaxTests
		}
		test = running >> countBits
	}
}

// Allocate reserves size bytes in f's heap. It returns an empty span if there is no room.
func (f *File) Allocate(size uintptr) rt.Span { return rt.Allocate(&f.Used, HeapSize, size) }

// Slice returns the values in a span of f's heap, or nil if the span lies outside the heap.
func Slice[T any](f *File, s rt.Span) []T { return rt.Slice[T](f.Heap[:], s) }

func (f *File) store(s string) rt.Span { return rt.StoreString(f.Heap[:], &f.Used, s) }

// recorder is this process's part in a run of tests.
var recorder struct {
	file *File // nil unless the process has joined a run
	// isChild says that a test has started this process. All that the process does is
	// then credited to the test that is running, and its own tests are not recorded.
	isChild bool
}

// Recording reports whether tests are being recorded. A hook asks that before it calls anything else here.
func Recording() bool { return recorder.file != nil }

// Join starts to record in f. The runtime calls it before any other package is initialised. It returns
// where the runtime is to note the test whose goroutine crashes, or nil if f belongs to another binary.
func Join(f *File) (culprit *uint64) {
	hash := rt.MixString(0, rt.SiteTable) | 1
	isFirst := rt.CompareAndSwap(&f.Program, 0, hash)
	switch {
	case isFirst:
		f.Tests[0].Goroutine = rt.GoroutineID()
		f.Tests[0].Reached = f.Allocate(uintptr(f.BitmapSize))
		culprit = &f.Culprit
	case f.Program == hash:
		recorder.isChild = true
		culprit = &childCulprit
	default:
		return nil
	}
	recorder.file = f
	updateBitmap(f, 0)
	ownGoroutine().bitmap = Bitmaps[0]
	return culprit
}

// childCulprit takes the place of [File.Culprit] in a child process, whose crash does not end the run.
var childCulprit uint64

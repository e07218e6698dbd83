package agent

// This file says which test a goroutine works for. It starts with that of its creator.

// A badge is the agent's part of a goroutine.
type badge struct {
	test   uint32
	home   uint32  // the one that it works for between the jobs of others
	sender uint32  // the test of the goroutine whose value it has last taken from a channel
	row    uintptr // from [Rows]
}

// Owner returns the test that the calling goroutine works for.
func Owner() uint32 { return uint32(recorder.ledger.Credited(uint64(ownBadge().test))) }

// Adopt makes the calling goroutine work for a test.
func Adopt(test uint32) {
	if own := ownBadge(); !recorder.guest {
		own.test, own.home, own.row = test, test, Rows[test]
	}
}

// BeginTest notes a test that the calling goroutine starts to run. It returns
// zero for one that counts as a part of another, as under testing.RunTests.
func BeginTest(parent uint32, name string) (test uint32) {
	l := recorder.ledger
	if recorder.guest || parent == 0 && ownBadge().test != 0 {
		return 0
	}
	t := Test{Name: l.store(name), Reached: l.Allocate(uintptr(l.RowSize)), Parent: uint64(parent), Goroutine: goroutine(), Began: now()}
	index := add(&l.LastTest, 1)
	if index >= MaxTests || t.Reached.Len < l.RowSize {
		add(&l.Lost, 1)
		return 0
	}
	l.Tests[index], test = t, uint32(index)
	SetPhase(test, TestRunning)
	Adopt(test)
	return test
}

// SetPhase notes that a test runs, waits or has ended.
func SetPhase(test uint32, phase uint64) {
	if test == 0 {
		return
	}
	l := recorder.ledger
	t, share := &l.Tests[test], uint64(test)<<countBits|1
	if t.Phase == TestRunning {
		add(&l.Tests[t.Parent].Running, -share)
	}
	if t.Phase = phase; phase == TestRunning {
		add(&l.Tests[t.Parent].Running, share)
	}
	for above := uint64(test); above != 0; above = l.Tests[above].Parent {
		direct(l, above)
	}
	direct(l, 0)
	add(&l.Changes, 1)
}

// EndTest notes a verdict.
func EndTest(test uint32, failed, skipped bool) {
	switch {
	case test == 0:
		return
	case failed:
		add(&recorder.ledger.Failures, 1)
		SetPhase(test, TestFailed)
	case skipped:
		SetPhase(test, TestSkipped)
	default:
		SetPhase(test, TestPassed)
	}
	recorder.ledger.Tests[test].Ended = now()
	Adopt(0) // an example has borrowed the main goroutine
}

// NoteSleep records that the calling goroutine is about to wait for some nanoseconds.
// If it runs a test, the runner then knows that the test's silence is no hang.
//
//go:noinline
func NoteSleep(duration int64) {
	if t := &recorder.ledger.Tests[ownBadge().test]; !recorder.guest && t.Goroutine == goroutine() {
		t.Sleep = duration
	}
}

// Skips reports whether a test is not to run.
func Skips(name string) bool {
	l, key := recorder.ledger, NameKey(name)
	switch {
	case recorder.guest:
		return false
	case l.Hasty && add(&l.Failures, 0) > 0:
		return true
	case !l.Skipped.has(key):
		return false
	}
	first := l.Skipped.rank(key)
	return first+add(&l.Spent[first], 1) <= l.Skipped.rank(key+1)
}

// Exiting notes which test calls os.Exit.
func Exiting() {
	if l := recorder.ledger; !recorder.guest {
		l.Culprit, l.Exited = uint64(ownBadge().test), 1
	}
}

// handovers holds the tests of the requests that are on their way: the
// hash of a request, and below that one more than its test.
var handovers [1 << 14]uint64

const handoverBits = 24

func handover(client string, stream uint32) (place *uint64, key uint64) {
	key = mixText(uint64(stream), client)
	return &handovers[key%uint64(len(handovers))], key >> handoverBits << handoverBits
}

// Give notes that the caller's test sends a request, from an address.
func Give(client string, stream uint32) {
	place, key := handover(client, stream)
	*place = key | uint64(Owner()+1)
}

// Take makes the calling goroutine work for the test that has sent a request, if any has.
func Take(client string, stream uint32) {
	place, key := handover(client, stream)
	if given := *place; given>>handoverBits<<handoverBits == key && swap(place, given, 0) {
		Adopt(uint32(given-key) - 1)
	}
}

package cover

import "github.com/rtsearch/rtsearch/agent/rt"

// This file follows the life of each test. A test is an index in [File.Tests].
// The hooks call these functions only if [Recording] is true.

// BeginTest records a test that the calling goroutine starts to run, and returns it. It returns zero for
// a test that is not recorded by itself, such as one that another test runs with testing.RunTests.
func BeginTest(parent uint32, name string) (test uint32) {
	f := recorder.file
	if recorder.isChild || parent == 0 && ownGoroutine().test != 0 {
		return 0
	}
	t := Test{Parent: uint64(parent), Goroutine: rt.GoroutineID(), Began: rt.Now()}
	t.Name = f.store(name)
	t.Reached = f.Allocate(uintptr(f.BitmapSize))
	index := rt.AtomicAdd(&f.LastTest, 1)
	if index >= MaxTests || t.Reached.Len < f.BitmapSize {
		rt.AtomicAdd(&f.Lost, 1)
		return 0
	}
	f.Tests[index] = t
	test = uint32(index)
	SetPhase(test, TestRunning)
	WorkFor(test)
	return test
}

// SetPhase records that a test runs, waits or has ended.
func SetPhase(test uint32, phase uint64) {
	if test == 0 {
		return
	}
	f := recorder.file
	t := &f.Tests[test]
	share := uint64(test)<<countBits | 1 // what the test adds to its parent's Running
	if t.Phase == TestRunning {
		rt.AtomicAdd(&f.Tests[t.Parent].Running, -share)
	}
	t.Phase = phase
	if phase == TestRunning {
		rt.AtomicAdd(&f.Tests[t.Parent].Running, share)
	}
	for above := uint64(test); above != 0; above = f.Tests[above].Parent {
		updateBitmap(f, above)
	}
	updateBitmap(f, 0)
	rt.AtomicAdd(&f.Changes, 1)
}

// EndTest records how a test has ended.
func EndTest(test uint32, failed, skipped bool) {
	switch {
	case test == 0:
		return
	case failed:
		rt.AtomicAdd(&recorder.file.Failures, 1)
		SetPhase(test, TestFailed)
	case skipped:
		SetPhase(test, TestSkipped)
	default:
		SetPhase(test, TestPassed)
	}
	recorder.file.Tests[test].Ended = rt.Now()
	WorkFor(0) // an example runs on the main goroutine, which goes on
}

// NoteSleep records that the calling goroutine is about to wait for some nanoseconds.
// If it runs a test's function, rtsearch then knows that the test's silence is no hang.
//
//go:noinline
func NoteSleep(duration int64) {
	if t := &recorder.file.Tests[ownGoroutine().test]; !recorder.isChild && t.Goroutine == rt.GoroutineID() {
		t.Sleep = duration
	}
}

// ShouldSkip reports whether a test that is about to begin must not run. Each call uses up one of the test's skips.
func ShouldSkip(name string) bool {
	f := recorder.file
	key := NameKey(name)
	switch {
	case recorder.isChild:
		return false
	case f.FailFast && rt.AtomicLoad(&f.Failures) > 0:
		return true
	case !f.Skipped.Has(key):
		return false
	}
	first := f.Skipped.Rank(key)
	used := rt.AtomicAdd(&f.SkipsUsed[first], 1)
	return first+used <= f.Skipped.Rank(key+1)
}

// NoteExit records that the calling goroutine's test has called os.Exit.
func NoteExit() {
	if f := recorder.file; !recorder.isChild {
		f.Culprit = uint64(ownGoroutine().test)
		f.Exited = 1
	}
}

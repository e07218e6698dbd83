package rt

// A goroutine of a test binary belongs to the test whose function it runs, or else to the test of the goroutine
// that has started it. That ends with the test, since a goroutine that outlives its test may work for any other.

// A Test is a test, a subtest, an example or a benchmark that has begun. The debugger reads it by the names of its fields.
type Test struct {
	Name   string // as in "TestLogin/bad_token"
	Ended  bool
	Number uint16 // its number in the record of the run; zero if it has none
}

// TestField is the field of the runtime's g that points to the goroutine's [Test].
const TestField = "rtsearch_test"

// These functions are not inlined, because the race detector would then watch their stores.

// BeginTest notes that the calling goroutine starts to run the function of a test.
//
//go:noinline
func BeginTest(name string) *Test {
	t := &Test{Name: name}
	*ownTest() = t
	return t
}

// End notes that a test has ended, with its subtests and its cleanups.
//
//go:noinline
func (t *Test) End() { t.Ended = true }

// CurrentTest returns the test that the calling goroutine belongs to, or the zero Test.
func CurrentTest() Test {
	if t := *ownTest(); t != nil && !t.Ended {
		return *t
	}
	return Test{}
}

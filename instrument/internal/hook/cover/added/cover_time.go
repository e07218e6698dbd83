//go:build ignore

// This file is added to package time, in a build that records tests.

package time

import rtsearch_cover "runtime.rtsearch/agent/cover"

// rtsearch_forCurrentTest returns a function that calls f on behalf of the test that is current at this call.
// A timer's function needs that, because its goroutine is started by the runtime and so inherits no test.
func rtsearch_forCurrentTest(f func()) func() {
	test := rtsearch_cover.CurrentTest()
	return func() {
		rtsearch_cover.WorkFor(test)
		f()
	}
}

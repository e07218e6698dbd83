// Package testenv holds what the tests of several packages share. Only tests import it.
package testenv

import "testing"

// SkipIfShort skips the test under "go test -short". Every test calls it that makes a probed build,
// runs a debugger, or needs a program other than the go command, so that the short tests stay quick
// and run on a machine that has only Go.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("the test builds and runs programs, which is too slow for -short")
	}
}

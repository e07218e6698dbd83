package testenv

import "testing"

// SetTempDir makes dir the temporary folder of the test's process and its children, on any system.
func SetTempDir(t testing.TB, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

package testenv

import "testing"

// SkipOnWine skips a test that Wine itself prevents, though it would pass on Windows.
// The reason says what Wine lacks or does differently.
func SkipOnWine(t testing.TB, reason string) {
	t.Helper()
	if onWine() {
		t.Skip("skipped under Wine: " + reason)
	}
}

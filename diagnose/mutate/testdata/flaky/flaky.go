// Package flaky has a test that fails when a script tells it to, and a test that is reliable.
package flaky

// Unchecked is called only by TestErratic, which ignores its result.
func Unchecked(n int) int {
	n++
	n++
	n++
	n--
	n--
	n--
	return n
}

// Checked is called by both tests, and TestSteady checks its result.
func Checked() (n int) {
	n++
	return n
}

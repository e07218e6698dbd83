package flaky

// Only TestErratic runs this, and checks nothing.
func Unchecked(n int) int {
	n++
	n++
	n++
	n--
	n--
	n--
	return n
}

func Checked() (n int) {
	n++
	return n
}

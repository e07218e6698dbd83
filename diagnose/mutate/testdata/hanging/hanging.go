// Package hanging has a test that hangs with no mutant.
package hanging

func One() (n int) {
	n++
	return n
}

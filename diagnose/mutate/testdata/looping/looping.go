// Package looping has a mutant that loops for ever.
package looping

func Spin() {
	for n := 0; n < 3; {
		n++ // want timed out in TestSpin
	}
}

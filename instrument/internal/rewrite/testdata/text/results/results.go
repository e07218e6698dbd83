// The results of a call are probed in their variables, or else pass through a tuple.
package p

func two() (string, []byte) { return two() }

func assigned() {
	s, b := two()
	_, _ = len(s), len(b)
}

func blank() {
	_, _ = two()
}

// A read that a later call could change is peeked at after that call.
package p

func load(*string) int        { return 0 }
func pair(*string) (int, int) { return 0, 0 }
func use(...any)              {}

func private(s, other string) (string, int) {
	return s, load(&other)
}

func changed(s string) (string, int) {
	return s, load(&s)
}

func concatenated(s string) (string, int) {
	return s + "!", load(&s)
}

func onTwoLines(s string) {
	use(s,
		load(&s))
}

func address(*string) uintptr { return 0 }

// A uintptr must not pass through a function, so nothing can carry the peek.
func unprobed(s string) (string, uintptr) {
	return s, address(&s)
}

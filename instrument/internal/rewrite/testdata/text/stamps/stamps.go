// The reads of a string variable share a stamp, which each assignment resets.
package p

func use(string)   {}
func next() string { return next() }

func loop(s string) {
	for i := range len(s) {
		use(s[i:])
		s = next()
	}
}

func substring(s string) {
	rest := s[1:]
	use(rest)
	use(rest)
}

func addressed(s string) {
	p := &s
	for {
		*p = next()
		use(s)
	}
}

func generic[T string | []byte](s T) (sum byte) {
	for i := range len(s) {
		sum += s[i]
	}
	return sum
}

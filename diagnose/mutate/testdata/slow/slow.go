package slow

func One() (n int) {
	n++
	return n
}

package slow

func One() (n int) {
	n++ // want killed by TestOne
	return n
}

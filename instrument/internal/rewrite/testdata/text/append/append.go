// An append that grows a buffer in place is only scanned at its new end.
package p

func elements(b []byte, c byte) {
	b = append(b, c, c)
}

func spread(b []byte, s string) {
	b = append(b, s...)
}

func elsewhere(b, tail []byte) {
	c := append(b, tail...)
	_ = len(c)
}

func returned(b []byte, c byte) []byte {
	return append(b, c)
}

// A write in the header of a statement gets its mark where control goes next.
package p

func headers(b []byte, i int) {
	if b[i], i = 0, 1; i > 0 {
	}
	for b[i] = 0; i < 9; i++ {
	}
	switch b[i] = 0; i {
	case 1:
	default:
	}
}

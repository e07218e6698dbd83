// A write to bytes is reported with its address, if that can be computed again.
package p

import "encoding/binary"

func exact(b []byte, s string, i int) {
	b[i] = 0
	copy(b[i:], s)
	clear(b)
	binary.BigEndian.PutUint32(b, 1)
}

func inexact(b []byte, i int) {
	b[i], i = 0, i+1
}

func tooShort() {
	var small [8]byte
	small[0] = 1
}

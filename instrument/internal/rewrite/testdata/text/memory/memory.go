// A store is reported only if it can reach a long value.
package p

import "unsafe"

type record struct {
	short [8]byte
	long  [4096]byte
}

func stores(r *record, i int, p *byte, b []byte) {
	r.short[i] = 1
	r.long[i] = 1
	*r = record{}
	*p = 1
	*(*uint32)(unsafe.Pointer(&b[0])) = 1
}

func aliases(b []byte) string { return unsafe.String(&b[0], len(b)) }

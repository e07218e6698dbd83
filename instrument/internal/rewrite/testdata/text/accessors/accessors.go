// Bytes that are only indexed or measured are no site.
package p

import "encoding/binary"

func isSpace(b []byte, i int) bool { return i < len(b) && b[i] == ' ' }

func parse(b []byte) bool {
	return b != nil && isSpace(b, 0) && binary.BigEndian.Uint32(b) > 0
}

// A conversion is probed on the side where the probe forces no copy.
package p

import "unsafe"

func copied(b []byte) string { return string(b) }

func compared(b []byte, s string) bool { return string(b) == s }

func joined(s, t string) []byte { return []byte(s + t) }

func aliased(p *byte, n int) string { return unsafe.String(p, n) }

//go:build ignore

// This file replaces runtime.go, which documents its function, in a probed program.

package cover

import _ "unsafe" // for linkname

//go:linkname ownGoroutine runtime.rtsearch_ownGoroutineTest
func ownGoroutine() *goroutineTest

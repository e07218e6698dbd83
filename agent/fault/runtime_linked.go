//go:build ignore

// This file replaces runtime.go, which documents these functions, in a probed program.

package fault

import _ "unsafe" // for linkname

//go:linkname ownRequestNumber runtime.rtsearch_ownRequest
func ownRequestNumber() *uint32

//go:linkname writeRecord runtime.rtsearch_emit
func writeRecord(record []byte)

//go:linkname panicking runtime.rtsearch_panicking
func panicking() (message string, ok bool)

//go:linkname traceback runtime.rtsearch_traceback
func traceback() string

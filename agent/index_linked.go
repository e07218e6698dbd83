//go:build ignore

// This file replaces index.go in a searched program. It stays out of rtsearch
// itself, which is linked with the check of linknames on.

package agent

import _ "unsafe" // for go:linkname

//go:noescape
//go:linkname index internal/stringslite.Index
func index(s, literal string) int

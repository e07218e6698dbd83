//go:build ignore

// This file is added to package net, for the hook on sendFile.

package net

import "io"

// rtsearch_withoutLimit returns the reader inside an io.LimitedReader, which is
// what io.CopyN passes to sendFile. It returns any other reader as it is.
func rtsearch_withoutLimit(r io.Reader) io.Reader {
	if limited, ok := r.(*io.LimitedReader); ok {
		return limited.R
	}
	return r
}

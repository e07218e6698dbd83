//go:build !linux || debugserver

package process

// PtraceForbidden reports false, since only an attempt to debug can tell here.
func PtraceForbidden() bool { return false }
